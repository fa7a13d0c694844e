import pytest

from retrobasic.devices.fonts import drawn_font


@pytest.mark.parametrize(
    ("name", "count", "height", "blank"),
    [
        *((f"pc-8x{height}", 256, height, [0, 32, 255]) for height in (8, 14, 16)),
        ("ts1000-8x8", 64, 8, [0]),
    ],
)
def test_every_character_has_a_glyph_of_its_own(name, count, height, blank):
    font = drawn_font(name)
    glyphs = [font[start : start + height] for start in range(0, len(font), height)]
    assert len(glyphs) == count
    assert [code for code, glyph in enumerate(glyphs) if not any(glyph)] == blank
    assert len(set(filter(any, glyphs))) == count - len(blank)
