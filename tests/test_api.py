from concurrent.futures import ThreadPoolExecutor

import pytest

import retrobasic
from basic import pc, ts
from retrobasic import Ending, RetrobasicError


def test_a_result_holds_all_that_the_run_left():
    keys = "\n1\n\nADA\nDIPLOMACY\n1\n"
    result = retrobasic.run("randomizer", keys=keys, clock="1993-06-01T12:00:00")
    assert result.ending is Ending.WANTS_KEY
    assert result.screen.rows[0] == "ROLL:  1"
    assert result.screen.attributes[0][0] == 0x47
    assert "WHAT IS YOUR NAME? ADA\n" in result.transcript
    assert " GAME: DIPLOMACY\r\n" in result.printout
    assert (result.variables["N$"], result.variables["ROLL%"]) == ("ADA", 1)


def test_keys_may_be_a_function_that_sees_the_screen():
    def player(screen):
        return "0\n" if "HOW MANY" in screen.text else None

    assert retrobasic.run("track", keys=player).message == "3/220"


def test_arrays_are_nested_lists_in_subscript_order():
    assert pc("10 DIM A%(1,2):A%(1,2)=5").variables == {"A%()": [[0, 0, 0], [0, 0, 5]]}
    assert ts("10 DIM A(2,3)\n20 LET A(2,3)=5").variables == {"A()": [[0, 0, 0], [0, 0, 5]]}
    assert ts('10 DIM A$(2,2)\n20 LET A$(2)="%AB"').variables == {"A$()": ["  ", "%AB"]}


@pytest.mark.parametrize("opening", ["RANDOMIZE TIMER", "RANDOMIZE 9.5", "REM"])
@pytest.mark.parametrize(("seed", "argument"), [(7, "7"), (65535, "-1"), (0, "0")])
def test_a_seed_stands_for_the_first_randomize(opening, seed, argument):
    rest = "\n20 PRINT RND(0);RND:RANDOMIZE 3:PRINT RND"
    seeded = pc(f"10 {opening}{rest}", seed=seed)
    assert seeded.transcript == pc(f"10 RANDOMIZE {argument}{rest}").transcript


def test_a_seed_makes_a_bare_rand_repeatable():
    assert ts("10 RAND\n20 LET S=PEEK 16434+256*PEEK 16435", seed=9).variables["S"] == 0x8009


def test_the_clock_counts_statements_that_have_not_finished_their_batch():
    assert pc("10 FOR I=1 TO 100:NEXT:T=TIMER", seed=1).variables["T!"] == pytest.approx(0.1)


def test_a_key_function_may_have_nothing_yet():
    answers = iter(["", "", "A"])
    result = ts('10 LET K$=INKEY$\n20 IF K$="" THEN GOTO 10', keys=lambda _: next(answers))
    assert (result.message, result.variables["K$"]) == ("0/20", "A")


def test_the_time_limit_holds_while_keys_keep_coming():
    assert retrobasic.run("randomizer", keys=lambda _: "X", timeout=0.05).ending is Ending.LIMIT


def test_a_guess_is_noted():
    assert "--machine" in retrobasic.run(retrobasic.parse_listing("10 PRINT 1")).notes[0]


def test_a_seeded_clock_starts_in_1980_and_lets_delay_loops_end():
    result = pc("10 IF TIMER<3 THEN 10\n20 PRINT DATE$;TIME$", seed=1)
    assert result.transcript == "01-01-198000:00:03\n"


def test_the_step_limit_counts_statements():
    listing = retrobasic.parse_listing("10 N=N+1:GOTO 10")
    result = retrobasic.run(listing, max_steps=1001)
    assert (result.ending, result.variables["N!"]) == (Ending.LIMIT, 501)


def test_a_program_that_polls_for_ever_is_waiting_for_a_key():
    assert pc('10 IF INKEY$="" THEN 10').ending is Ending.WANTS_KEY


def test_runs_in_threads_share_code_but_no_state():
    def roll(seed):
        return retrobasic.run("randomizer", keys="\n2\n8\n8\n", seed=seed)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(roll, range(20))) == [roll(seed) for seed in range(20)]


def test_a_very_long_expression_compiles():
    assert ts("10 PRINT 0" + "+1" * 1500).transcript == "1500\n0/10\n"


@pytest.mark.parametrize(
    "arguments",
    [
        {"seed": 65536},
        {"seed": -1},
        {"clock": "noon"},
        {"machine": "c64"},
        {"keys": None},
        {"goto": -1},
        {"max_steps": 0},
        {"timeout": -1},
        {"ram": 3},
        {"disk": "nowhere"},
    ],
)
def test_a_bad_argument_is_refused(arguments):
    with pytest.raises(RetrobasicError):
        retrobasic.run("randomizer", **arguments)
