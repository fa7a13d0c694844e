"""The ports' rules, used as libraries."""

import numpy as np
import pytest

import retrobasic
from retrobasic.ports.randomizer.rules import Kind, Randomizer, Roll
from retrobasic.ports.track.rules import Fight, Report, Wounds


@pytest.mark.parametrize("kind", Kind)
def test_a_seeded_roll_is_the_listing_s(kind):
    result = retrobasic.run("randomizer", keys=f"\n2\n10\n2\n{kind.value}\n", seed=1234)
    randomizer = Randomizer.seeded(1234)
    randomizer.skip()
    assert randomizer.roll(kind) == Roll(2, kind, result.variables["RESULT%"])


def test_the_kinds_have_their_ranges():
    lowest, highest = Randomizer(lambda: 0.0), Randomizer(lambda: 1 - 2**-24)
    assert [lowest.roll(kind).result for kind in Kind] == [1, 2, 11, 1, 0, 2, 0, 1, 0]
    assert [highest.roll(kind).result for kind in Kind] == [6, 12, 66, 10, 9, 20, 18, 100, 99]


def test_the_count_of_rolls_overflows_as_a_16_bit_integer_does():
    randomizer = Randomizer(lambda: 0.0)
    for _ in range(32766):
        randomizer.skip()
    assert randomizer.roll(Kind.D6).number == 32767
    with pytest.raises(OverflowError):
        randomizer.roll(Kind.D6)


def fight_of(points):
    fight = Fight(1)
    fight.enter(1, points)
    return fight


def by_round(fight, rounds, first_damage=0):
    points = []
    for damage in [first_damage] + [0] * (rounds - 1):
        fight.begin_round()
        fight.damage(1, damage)
        fight.end_round()
        points.append(fight.creatures[0].points)
    return points


def test_a_troll_gains_three_every_fourth_round():
    fight = fight_of(50)
    fight.make_troll(1)
    assert by_round(fight, 9, first_damage=40) == [10, 10, 10, 13, 13, 13, 13, 16, 16]


def test_regeneration_stops_at_the_maximum():
    fight = fight_of(10)
    fight.set_regeneration(1, 2)
    assert by_round(fight, 4, first_damage=5) == [7, 9, 10, 10]


def test_bleeding_starts_a_round_late_and_binding_stops_it():
    fight = fight_of(3)
    assert by_round(fight, 3, first_damage=5) == [-2, -3, -4]
    fight.bind(1)
    assert by_round(fight, 2) == [-4, -4]
    assert fight.creatures[0].wounds is Wounds.BOUND


def test_a_cure_may_pass_the_maximum_but_1000_restores_it():
    fight = fight_of(10)
    fight.heal(1, 7)
    assert fight.standing() == {1: 17}
    fight.heal(1, 1000)
    assert fight.standing() == {1: 10}


@pytest.mark.parametrize(("number", "report"), [(2, "3/660"), (-1, "B/660")])
def test_a_creature_that_is_not_there_gives_the_machine_s_report(number, report):
    with pytest.raises(Report, match=report):
        fight_of(10).damage(number, 1)


def test_a_kind_that_is_not_on_the_menu_is_refused_and_uses_no_roll():
    randomizer = Randomizer.seeded(7)
    with pytest.raises(retrobasic.RetrobasicError, match="from 1 to 9, not 10"):
        randomizer.roll(10)
    assert randomizer.roll(1).number == 1


def test_a_seed_may_come_from_numpy():
    assert Randomizer.seeded(np.int64(7)).roll(8) == Randomizer.seeded(7).roll(8)
