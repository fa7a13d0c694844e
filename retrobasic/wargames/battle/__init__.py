"""Axis & Allies battles, after Philip Hall's AA Odds Calculator."""

from retrobasic.wargames.battle.calculation import Estimate, Odds, halls_estimate, odds, top_ten
from retrobasic.wargames.battle.combat import Result, Verdict
from retrobasic.wargames.battle.fight import Fight, Fire, Round, sample
from retrobasic.wargames.battle.forces import Force
from retrobasic.wargames.battle.setup import Battle

__all__ = [
    "Battle",
    "Estimate",
    "Fight",
    "Fire",
    "Force",
    "Odds",
    "Result",
    "Round",
    "Verdict",
    "halls_estimate",
    "odds",
    "sample",
    "top_ten",
]
