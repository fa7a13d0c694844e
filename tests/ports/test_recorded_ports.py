import pytest

from recorded import recordings


@pytest.mark.parametrize(
    "recording",
    recordings("*/randomizer-*") + recordings("*/track-*"),
    ids=lambda recording: recording.name,
)
def test_the_port_leaves_what_the_real_machine_left(recording, tmp_path):
    recording.check(["port", recording.program.stem], tmp_path)
