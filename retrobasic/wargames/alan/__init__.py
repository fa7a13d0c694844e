"""The Alan Roll, the Staines Wargamers' way of timing reinforcements."""

from retrobasic.wargames.alan.arrival import Arrival, arrival, article_target, target_for_mean
from retrobasic.wargames.alan.march import March, Turn
from retrobasic.wargames.alan.methods import Method, other_methods

__all__ = [
    "Arrival",
    "March",
    "Method",
    "Turn",
    "arrival",
    "article_target",
    "other_methods",
    "target_for_mean",
]
