"""The IBM PC and Microsoft GW-BASIC 3.23."""
