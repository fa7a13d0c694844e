"""TRACK, the D&D combat tracker by Jim Lane and Anthony Willing."""
