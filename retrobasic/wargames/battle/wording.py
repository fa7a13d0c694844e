"""A battle's results in words, for the terminal and the window alike."""

from collections.abc import Callable

from retrobasic.wargames.battle.calculation import Odds
from retrobasic.wargames.battle.combat import Combat, Result, Verdict
from retrobasic.wargames.battle.editions import Role
from retrobasic.wargames.battle.fight import Round
from retrobasic.wargames.battle.forces import Force, counted
from retrobasic.wargames.battle.setup import Battle

VERDICTS = {
    Verdict.ATTACKER_WINS: "Attacker wins",
    Verdict.DEFENDER_WINS: "Defender wins",
    Verdict.BOTH_DESTROYED: "Both destroyed",
    Verdict.STALEMATE: "Stalemate",
    Verdict.RETREATS: "Attacker retreats",
}


def aim_of(battle: Battle) -> str:
    """What Hall's single figure is the chance of."""
    if battle.no_loss_of_air:
        return "Captures, losing no aircraft"
    takes_land = Combat(battle, breaking_off=False).aims_to_capture
    return "Attacker captures" if takes_land else VERDICTS[Verdict.ATTACKER_WINS]


def verdict_chances(odds: Odds) -> dict[Verdict, float]:
    """Stalemate and retreat are left out where they cannot happen."""
    chances = {verdict: getattr(odds, verdict.value) for verdict in Verdict}
    rare = (Verdict.STALEMATE, Verdict.RETREATS)
    return {verdict: p for verdict, p in chances.items() if p or verdict not in rare}


def survivors_of(result: Result, spelled: Callable[[Force], str] = str) -> str:
    return " v ".join(spelled(force) for force in (result.attacker, result.defender) if force)


def ending_of(result: Result) -> str:
    verdict = VERDICTS[result.verdict] + (" and captures" if result.captures else "")
    return f"{verdict}, leaving {survivors_of(result) or 'nothing'}"


def fire_of(fought: Round) -> list[str]:
    fires = {"Attacker": fought.attacker_fire, "Defender": fought.defender_fire}
    if fought.aa_fire.dice or fought.aa_fire.hits:
        fires = {"AA": fought.aa_fire} | fires
    return [
        f"{who} rolls {' '.join(map(str, fire.dice)) or 'no dice'}: {counted('hit', fire.hits)}"
        for who, fire in fires.items()
    ]


def left_after(fought: Round, role: Role) -> str:
    text = f"{role.title()} has {getattr(fought, role)}"
    damaged = getattr(fought, f"{role}_damaged")
    return f"{text} ({counted('battleship', damaged)} damaged)" if damaged else text
