"""What `ports/timex.py` gives a new port."""

import retrobasic
from retrobasic.devices.host import Host
from retrobasic.ports.timex import Code, Report, plugged_in
from retrobasic.session import Settings, power_on


def test_a_port_leaves_the_display_file_as_its_listing_does():
    original, ported = (power_on("ts1000", Host(), Settings(), len, len) for _ in range(2))

    def play():
        with plugged_in(ported, listing_size=20) as timex:
            timex.print(r"Hi %A\{8}")
            raise Report(Code.FINISHED, 10)

    original.load(retrobasic.parse_listing(r'10 PRINT "Hi %A\{8}"', "ts1000").program)
    assert ported.supervise(play) == original.run()
    assert ported.screen.display_file() == original.screen.display_file()
