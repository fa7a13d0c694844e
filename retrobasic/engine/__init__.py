"""What both dialects share: parsing, emitting Python, the run loop and how a run ends."""
