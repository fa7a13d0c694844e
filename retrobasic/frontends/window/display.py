"""The host's window: a 4:3 picture, with our own messages laid over it."""

import os
import sys
from functools import lru_cache
from typing import NamedTuple

from retrobasic.frontends.frontend import Unavailable
from retrobasic.frontends.pixels import Picture, draw_text
from retrobasic.frontends.surfaces import crisply_scaled, pygame, surface_of
from retrobasic.frontends.window.quiet import quietly

_SIZES = [(1280, 960), (960, 720), (640, 480)]
_INVISIBLE_DRIVERS = ("dummy", "offscreen")
_WHITE_ON_BLUE, _GREY_ON_BLACK = 0x1F, 0x07
_SIGN_MARGIN = 4


class View(NamedTuple):
    picture: Picture
    panel: tuple[str, ...] = ()
    """Lines for a box in the middle."""
    sign: str = ""
    """A few words for the bottom corner."""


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
        self._size = next((size for size in _SIZES if size[1] <= 0.85 * desktop_height), _SIZES[-1])
        self._full_screen = False
        self._shown: tuple[View, tuple[int, int]] | None = None
        self.set_title(title)
        pygame.display.set_icon(surface_of(draw_text(["Ok"], _WHITE_ON_BLUE)))
        pygame.display.set_mode(self._size, pygame.RESIZABLE)

    def set_title(self, title: str) -> None:
        pygame.display.set_caption(title)

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._size = pygame.display.get_window_size()
            pygame.display.set_mode(pygame.display.get_desktop_sizes()[0], pygame.FULLSCREEN)
        else:
            pygame.display.set_mode(self._size, pygame.RESIZABLE)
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
    if view.panel:
        panel = _boxed(view.panel, area)
        target.blit(panel, panel.get_rect(center=area.center))
    if view.sign:
        sign = surface_of(draw_text([f" {view.sign} "], _GREY_ON_BLACK))
        corner = area.inflate(-2 * _SIGN_MARGIN, -2 * _SIGN_MARGIN).bottomright
        target.blit(sign, sign.get_rect(bottomright=corner))


@lru_cache(4)  # one for each phase of the blinking, so that waiting costs next to nothing
def _scaled(picture: Picture, size: tuple[int, int]) -> pygame.Surface:
    return crisply_scaled(surface_of(picture.draw_framed()).convert(32), size)


def _boxed(lines: tuple[str, ...], area: pygame.Rect) -> pygame.Surface:
    width = max(map(len, lines))
    rule = "═" * (width + 4)
    rows = [f" ╔{rule}╗ ", *(f" ║  {line:{width}}  ║ " for line in lines), f" ╚{rule}╝ "]
    box = surface_of(draw_text(rows, _WHITE_ON_BLUE))
    fitted = box.get_rect().fit(area.scale_by(0.85, 0.85))
    return crisply_scaled(box, fitted.size)
