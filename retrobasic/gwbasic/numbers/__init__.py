"""Microsoft binary numbers.

An integer is an `int`. A single is a `float` that always holds a value the machine could.
A double has three more bits than the host's floats, so it is a `Double`.
"""
