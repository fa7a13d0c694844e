"""BATTLE, our own listing. Its rules are those of `retrobasic.wargames.battle`."""
