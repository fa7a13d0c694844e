"""Five-byte numbers. Each is a `float` that holds a value the machine could."""
