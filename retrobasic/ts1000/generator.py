"""The random number generator behind RND and RAND."""

_MULTIPLIER = 75
_MODULUS = 65537


class Generator:
    """Its whole state is the system variable SEED. One cycle visits all 65,536 values."""

    def __init__(self, seed: int = 0) -> None:
        self.state = seed

    def draw(self) -> float:
        self.state = _MULTIPLIER * (self.state + 1) % _MODULUS - 1
        return self.state / 65536
