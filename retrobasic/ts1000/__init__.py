"""The Timex/Sinclair 1000 (ZX81) and its BASIC."""
