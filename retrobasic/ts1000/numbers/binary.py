"""The five bytes of a number: an exponent, then 32 bits of mantissa with the sign on top."""

import math

SIZE = 5
BITS = 32
_TOP_BIT = 1 << (BITS - 1)
_BIAS = 128


def unpack(data: bytes | bytearray) -> float:
    if data[0] == 0:
        return 0.0
    mantissa = int.from_bytes(data[1:SIZE], "big")
    magnitude = math.ldexp(mantissa | _TOP_BIT, data[0] - _BIAS - BITS)
    return -magnitude if mantissa & _TOP_BIT else magnitude


def pack(number: float) -> bytes:
    if number == 0:
        return bytes(SIZE)
    fraction, exponent = math.frexp(abs(number))
    mantissa = int(math.ldexp(fraction, BITS)) - (0 if number < 0 else _TOP_BIT)
    return bytes([exponent + _BIAS]) + mantissa.to_bytes(SIZE - 1, "big")


def constants(hex_values: str) -> list[float]:
    return [unpack(bytes.fromhex(value)) for value in hex_values.split()]
