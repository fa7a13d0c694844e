"""The window's inspector, without the window."""

import pytest

import retrobasic
from retrobasic.devices.host import Break, Host
from retrobasic.frontends.window.inspector import Inspector
from retrobasic.session import Settings, power_on


class Stepper(Host):
    """Presses the step key at each turn, and at the third lets the program go."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def attend(self, seconds=0):
        if len(self.seen) == 3:
            return
        self.seen.append(shown(self.inspector))
        if len(self.seen) < 3:
            self.inspector.step()
        else:
            self.inspector.toggle()


class Breaker(Host):
    def attend(self, seconds=0):
        raise Break


def inspected(dialect, text, host):
    machine = power_on(dialect, host, Settings(), len, len)
    machine.load(retrobasic.parse_listing(text, dialect).program)
    host.inspector = Inspector(machine)
    return machine, host.inspector


def shown(inspector):
    return [line.strip() for line in inspector.lines()[2:] if line.strip()]


def after_running(dialect, text):
    machine, inspector = inspected(dialect, text, Host())
    machine.run()
    inspector.toggle()
    return shown(inspector)


def test_a_paused_program_runs_a_statement_at_each_step():
    host = Stepper()
    machine, inspector = inspected("gwbasic", "10 A=.1\n20 A=2\n30 A=3\n40 A=4", host)
    inspector.step()
    machine.run()
    assert host.seen == [["10 A=.1"], ["20 A=2", "A! = 0.1"], ["30 A=3", "A! = 2"]]
    assert machine.export_variables() == {"A!": 4}


def test_a_step_within_a_line_shows_which_part_is_next():
    host = Stepper()
    machine, inspector = inspected("gwbasic", "10 CLS:CLS\n20 END", host)
    inspector.step()
    machine.run()
    assert [rows[-1] for rows in host.seen] == [
        "(next: part 1 of 2)",
        "(next: part 2 of 2)",
        "20 END",
    ]


def test_break_ends_a_pause_so_that_the_next_command_runs():
    machine, inspector = inspected("gwbasic", "10 A=1", Breaker())
    inspector.step()
    assert machine.run().ending is retrobasic.Ending.BREAK
    assert machine.run().ending is retrobasic.Ending.FINISHED


@pytest.mark.parametrize(
    ("dialect", "text", "row"),
    [
        ("gwbasic", "10 A=.3", "A! = 0.3"),
        ("gwbasic", "10 A#=1/3#", "A# = 0.333333333333333"),
        ("gwbasic", "10 DIM A(1,1):A(0,1)=.1", "A!() = ((0, 0.1), (0, 0))"),
        ("gwbasic", "10 DIM A%(999)", "A%() = (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ..."),
        ("gwbasic", r'10 A$="C:\DOS"', r'A$ = "C:\DOS"'),
        ("ts1000", "10 DIM A(2)\n20 LET A(1)=.1", "A() = (0.1, 0)"),
        ("ts1000", r'10 LET A$="%A\##"', r'A$ = "%A\##"'),
    ],
)
def test_a_value_is_shown_without_false_digits_or_pythons_escapes(dialect, text, row):
    assert after_running(dialect, text)[-1] == row


def test_a_long_line_is_shown_whole():
    line = '10 PRINT "A LINE THAT IS WIDER THAN THE INSPECTOR" : STOP'
    assert " ".join(after_running("gwbasic", line)) == line
