"""Changing one byte of something immutable, as POKE does."""


def patched(data: bytes, offset: int, byte: int) -> bytes:
    return data[:offset] + bytes([byte]) + data[offset + 1 :]
