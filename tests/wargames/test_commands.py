"""`battle`, `alan` and `dice`, as they are typed."""

import io
import json
import shlex
from pathlib import Path

import pytest

from retrobasic.cli import main
from retrobasic.wargames.figures import percent

FLEET = "'20 subs 20 dd 20 ftr 20 cv'"


@pytest.fixture
def run(capsys):
    def printed(line):
        assert main(shlex.split(line)) == 0
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in line else " ".join(output.split())

    return printed


def test_a_battle_as_text(run):
    text = run("battle '1 inf' '1 inf' --hall")
    assert "Attacker captures: 25.00% (Hall's approximation: 24.26%, -0.74 points)" in text
    assert "Expected rounds: 2.25" in text
    assert "defender 1 62.50% ████" in text


@pytest.mark.parametrize("machine", ["", "--machine gwbasic", "--machine ts1000"])
def test_a_seed_repeats_the_execute_functions(run, machine):
    line = f"battle '3 inf 1 tank' '3 inf' --fight --battles 200 --top-ten --json {machine} --seed"
    report = run(f"{line} 7")
    assert report == run(f"{line} 7") != run(f"{line} 8")
    assert report["fight"]["result"]["attacker"] == report["fight"]["rounds"][-1]["attacker"]
    assert report["sample"]["wins"] / 200 == pytest.approx(report["win"], abs=0.12)
    assert sum(each["probability"] for each in report["top_ten"]) == pytest.approx(1)


def test_one_round_and_ten_thousand_battles(run):
    assert len(run("battle '9 inf' '9 inf' --one-round --json")["fight"]["rounds"]) == 1
    text = run("battle '2 tanks' '1 inf' --low-luck --sample --top-ten --fight")
    assert "10,000 battles with dice Attacker captures: 10,000 (100%)" in text
    assert "Attacker rolls no dice: 1 hit" in text


def test_a_battle_too_intricate_for_exact_odds_can_still_be_sampled(run):
    report = run(f"battle {FLEET} {FLEET} --kind naval --rules 1942 --battles 5 --json")
    assert (report["sample"]["battles"], "win" in report) == (5, False)


def test_the_alan_roll(run):
    report = run("alan --die d6 --turn 10 --compare --json")
    assert (report["target"], report["earliest"], report["latest"]) == (35, 6, 36)
    assert (report["mean"], report["nearest"]["target"]) == (pytest.approx(10.761904997432), 32)
    assert [method["latest"] for method in report["methods"]] == [36, 10, 18, None, 6]
    text = run("alan --die 6 --target 35 --compare")
    assert "10 24.32% 46.37% ████" in text
    assert "Turn after a 6 2 onwards 7.00 5.48 80.62%" in text
    assert "Fixed turn 10 10 10.00" in text


def test_the_roller_asks_again_after_a_slip_and_stops_when_answers_run_out(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbf2\r\n7\n\xff\n\n1")))
    report = run("alan --target 99 --roll --buy 12,20 --json")
    assert ([turn["sides"] for turn in report["rolls"]], report["arrived"]) == ([20, 6, 12], False)


def test_the_roller_stops_if_there_is_no_input_at_all(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    assert "Still on the way after turn 0" in run("alan --target 9 --roll")


def test_letters_that_the_plots_font_lacks_get_one_note(capsys):
    Path("odd.toml").write_text('dice."骰子".faces = [1]', encoding="utf-8")
    assert main(["dice", "骰子", "--set", "odd.toml", "--plot", "odd.png"]) == 0
    assert capsys.readouterr().err.count("missing from font") == 1


def test_dice(run):
    outcomes = run("dice '1 example + d2' --odds --json")["outcomes"]
    assert {"text": "1 Failure, Bane, 2", "probability": 1 / 16} in outcomes
    assert "7 16.67% 58.33% ████" in run("dice 2d6 --odds")
    assert run("dice d6 --rolls 3 --machine gwbasic --seed 7") == "6 2 3"
    assert run("dice 2d6 + 1 --machine gwbasic --seed 7") == "9 d6: [6] [2] +1: [1]"
    assert "fudge" in run("dice")


def test_a_users_text_is_never_markup(run):
    text = r"[/bold] :smile: $\oops$"
    ranges = f"relationships.'{text}'.ranges = [{{ text = '{text}' }}]"
    Path("odd.toml").write_text(f"{ranges}\ndice.odd.faces = [{{ '{text}' = 1 }}]")
    assert f"100% {text} {text}: mean 1.00" in run("dice odd --set odd.toml --plot odd.svg")
    assert text in Path("odd.svg").read_text()


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("battle '1 inf' '1 inf'", "Attacker captures: 25.00%"),
        ("alan --turn 10", "Arrives on the turn"),
        ("alan --turn 10 --compare", "3d6, rolled once"),
    ],
)
def test_a_plot_is_written(run, line, label):
    run(f"{line} --plot chart.svg")
    assert label in Path("chart.svg").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("battle '1 inf'", "two forces"),
        ("battle 3 inf 2 inf", "each in quotes"),
        ("battle --json", "need two forces"),
        ("battle '1 inf' '1 inf' --plot chart.doc", "must end in"),
        ("battle '1 inf' '1 inf' --plot nowhere/chart.png", "cannot write the plot"),
        (f"battle {FLEET} {FLEET} --kind naval --rules 1942", "over the limit"),
        ("alan", "either --target or --turn"),
        ("alan --target 5 --turn 5", "either --target or --turn"),
        ("alan --die 2d6 --turn 5", "not a die"),
        ("alan --turn 1000", "over the limit of 2,000"),
        ("alan --target inf", "from 0 to 2,000"),
        ("alan --target nan", "from 0 to 2,000"),
        ("dice d6 --set missing.toml", "cannot read the dice set"),
        ("dice 2d6 --odds --rolls 3", "--rolls"),
        ("dice d6 --rolls 999999", "over the limit"),
    ],
)
def test_bad_input_gets_one_line(line, cause, capsys):
    assert main(shlex.split(line)) == 2
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_only_certainty_reads_as_certain():
    texts = [percent(chance) for chance in (0, 1e-300, 0.5, 1 - 1e-16, 1)]
    assert texts == ["0%", "<0.01%", "50.00%", ">99.99%", "100%"]


@pytest.mark.parametrize("battle", ["'40 tanks' '1 inf'", "'1 inf' '40 inf'"])
def test_a_near_certain_battle_never_reads_as_certain(run, battle):
    text = run(f"battle {battle}")
    assert ">99.99%" in text
    assert "100%" not in text


def test_near_certain_survivors_do_not_read_as_certain(run):
    line = "battle '120 subs' '1 carrier' --kind naval"
    assert "attacker 120 >99.99%" in run(line)
    assert ">99.99% Attacker wins 120 submarines <0.01%" in run(f"{line} --top-ten")


def test_a_certain_battle_reads_as_certain_despite_rounding(run):
    text = run("battle '7 subs 3 ftr' '9 transports' --kind naval --rules 1942 --hall")
    assert "Attacker wins: 100%" in text
    assert "attacker 10 100%" in text


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_slow_battle_shows_its_progress_only_on_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr("retrobasic.cli.battle_progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    assert main(["battle", "3 inf", "3 inf", "--battles", "4"]) == 0
    shown = capsys.readouterr().err
    for line in "Working out the odds:  50%", "Fighting:  75%":
        assert (line in shown) == is_terminal
