"""Tools for the wargame table: `battle`, `alan` and `udice`, and the dice that they roll."""

from retrobasic.wargames.rolling import DiceSource, dice_source

__all__ = ["DiceSource", "dice_source"]
