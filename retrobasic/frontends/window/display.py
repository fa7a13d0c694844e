"""The host's window: a 4:3 picture, with our own messages laid over it."""

import os
import sys
import warnings
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple

from retrobasic.devices.fonts import drawn_font
from retrobasic.engine.machine import KeyboardHelp
from retrobasic.frontends.frontend import Unavailable
from retrobasic.frontends.pixels import Picture, TsPicture, draw_text
from retrobasic.frontends.surfaces import crisply_scaled, pygame, surface_of, video
from retrobasic.frontends.window.quiet import quietly

_SIZES = [(1280, 960), (960, 720), (640, 480)]
_INVISIBLE_DRIVERS = ("dummy", "offscreen")
_WHITE_ON_BLUE, _GREY_ON_BLACK = 0x1F, 0x07
_CELL_WIDTH = 9
_SIGN_MARGIN = 4
_LEAST_SIGN_WIDTH = 10
_LEAST_HELP_WIDTH = 62


class View(NamedTuple):
    picture: Picture
    panel: KeyboardHelp | None = None
    sign: str = ""
    """A few words for the bottom corner."""
    inspection: tuple[str, ...] = ()
    """Lines for the top corner."""


def open_video() -> None:
    # Without a graphics card, SDL's way through OpenGL doubles the cost of a blinking cursor.
    if sys.platform == "linux" and "WAYLAND_DISPLAY" not in os.environ:
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    try:
        with quietly():
            pygame.display.init()
    except pygame.error as error:
        raise Unavailable(str(error)) from None
    # With no display, SDL falls back on a driver that shows nothing, and says all is well.
    if pygame.display.get_driver() in _INVISIBLE_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
        pygame.display.quit()
        raise Unavailable("there is no display")


class Display:
    def __init__(self, title: str) -> None:
        desktop_height = pygame.display.get_desktop_sizes()[0][1]
        size = next((size for size in _SIZES if size[1] <= 0.85 * desktop_height), _SIZES[-1])
        self._full_screen = False
        self._shown: tuple[View, tuple[int, int]] | None = None
        pygame.display.set_caption(title)
        pygame.display.set_icon(surface_of(draw_text(["Ok"], _WHITE_ON_BLUE)))
        pygame.display.set_mode(size, pygame.RESIZABLE)
        # pygame's own ways into full screen change the video mode, or forget the window's size.
        with warnings.catch_warnings(action="ignore"):
            self._window = video.Window.from_display_module()

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()
        pygame.mouse.set_visible(not self._full_screen)
        self.invalidate()

    def invalidate(self) -> None:
        self._shown = None

    def show(self, view: View) -> None:
        window = pygame.display.get_surface()
        if self._shown != (view, window.get_size()):
            self._shown = (view, window.get_size())
            paint(window, view)
            pygame.display.flip()


def paint(target: pygame.Surface, view: View) -> None:
    area = pygame.Rect(0, 0, 4000, 3000).fit(target.get_rect())
    target.fill("black")
    target.blit(_scaled(view.picture, area.size), area)
    if view.inspection:
        box = surface_of(draw_text(list(view.inspection), _WHITE_ON_BLUE))
        target.blit(box, box.get_rect(topright=area.topright))
    if view.panel:
        panel = _help_panel(view.panel)
        panel = crisply_scaled(panel, panel.get_rect().fit(area.scale_by(0.94, 0.94)).size)
        target.blit(panel, panel.get_rect(center=area.center))
    if view.sign:
        rows = wrap(view.sign, max(area.width // _CELL_WIDTH - 4, _LEAST_SIGN_WIDTH))
        sign = surface_of(draw_text([f" {row} " for row in rows], _GREY_ON_BLACK))
        corner = area.inflate(-2 * _SIGN_MARGIN, -2 * _SIGN_MARGIN).bottomright
        target.blit(sign, sign.get_rect(bottomright=corner))


@lru_cache(4)  # one for each phase of the blinking, so that waiting costs next to nothing
def _scaled(picture: Picture, size: tuple[int, int]) -> pygame.Surface:
    return crisply_scaled(surface_of(picture.draw_framed()).convert(32), size)


def _help_panel(help_: KeyboardHelp) -> pygame.Surface:
    lines, chart = help_
    width = max(*map(len, lines), _LEAST_HELP_WIDTH)
    rule = "═" * (width + 4)
    rows = [f" ╔{rule}╗ ", *(f" ║  {line:{width}}  ║ " for line in lines), f" ╚{rule}╝ "]
    box = surface_of(draw_text(rows, _WHITE_ON_BLUE))
    if not chart:
        return box
    keys = surface_of(TsPicture(b"".join(chart), drawn_font("ts1000-8x8"), len(chart[0])).draw())
    box = crisply_scaled(
        box, (keys.get_width(), box.get_height() * keys.get_width() // box.get_width())
    )
    panel = pygame.Surface((keys.get_width(), box.get_height() + keys.get_height()), depth=32)
    panel.blits([(box, (0, 0)), (keys, (0, box.get_height()))])
    return panel
