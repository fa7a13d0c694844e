import pytest

from recorded import recordings


@pytest.mark.parametrize("recording", recordings(), ids=lambda recording: recording.name)
def test_the_run_leaves_what_the_real_machine_left(recording, tmp_path):
    recording.check(recording.set_up_disk(tmp_path), tmp_path)
