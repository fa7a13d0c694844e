"""Where the bundled programs and fonts are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "roms_stub").is_dir() else _PACKAGE.parent

PROGRAMS = _HOME / "programs"
FONTS = _HOME / "roms_stub"
