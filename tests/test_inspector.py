import retrobasic
from retrobasic.devices.host import Host
from retrobasic.frontends.window.inspector import Inspector
from retrobasic.session import Settings, power_on


class Stepper(Host):
    """Presses the step key at each turn, and at the fourth lets the program go."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def attend(self, seconds=0):
        self.seen.append([line.strip() for line in self.inspector.lines()[2:] if line.strip()])
        self.inspector.step() if len(self.seen) < 3 else self.inspector.toggle()


def test_a_paused_program_runs_a_statement_at_each_step():
    host = Stepper()
    machine = power_on("gwbasic", host, Settings(), len, len)
    machine.load(retrobasic.parse_listing("10 A=.1\n20 A=2\n30 A=3\n40 A=4").program)
    host.inspector = Inspector(machine)
    host.inspector.step()
    machine.run()
    assert host.seen == [["10 A=.1", "A! = 0"], ["20 A=2", "A! = 0.1"], ["30 A=3", "A! = 2"]]
    assert machine.export_variables() == {"A!": 4}
