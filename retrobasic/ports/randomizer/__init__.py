"""The Wargame Randomizer, from Cry Havoc no. 4."""
