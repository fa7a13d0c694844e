"""Set everything up and run the Wargame Randomizer, or any `retrobasic` command that is given.

python tools/play.py
python tools/play.py run track
"""

import sys

from environment import hand_over, python_with

if __name__ == "__main__":
    hand_over(python_with(""), "-m", "retrobasic", *(sys.argv[1:] or ["run", "randomizer"]))
