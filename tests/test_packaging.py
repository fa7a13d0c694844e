import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PROJECT = Path(__file__).parent.parent


def test_both_programs_run_from_the_wheel_alone(tmp_path):
    (wheel,) = WheelBuilder(str(PROJECT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = (
        "import retrobasic as r, retrobasic.resources as home;"
        "print(home.PROGRAMS, r.run('randomizer').transcript, r.run('track').transcript)"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.startswith(str(tmp_path / "site"))
    assert "WARGAME RANDOMIZER" in printed
    assert "HOW MANY CREATURES" in printed
