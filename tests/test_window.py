"""The real window, typed at under Xvfb."""

from pathlib import Path

import pytest

import retrobasic
import xvfb
from recorded import contents
from retrobasic.frontends.surfaces import pygame
from xvfb import PATIENCE, wait_until


@pytest.fixture
def desktop():
    with xvfb.desktop() as found:
        yield found


def test_dice_rolled_in_the_window_are_those_of_a_headless_run(desktop):
    options = ["--seed", "7", "--clock", "1993-06-01T12:00", "--record-keys", "typed"]
    keys = "\n1\n\nAda\nSquad Leader\n8\n"
    with desktop.window("run", "randomizer", *options, "--screen", "last.txt"):
        desktop.xdotool("type", "\r1\r\rAda\r")
        desktop.copy("Squad Leader\n")
        desktop.xdotool("key", "ctrl+v", "8", "Return")
        expected = retrobasic.run("randomizer", keys=keys, seed=7, clock="1993-06-01T12:00")
        wait_until(lambda: contents(Path("printer.txt")) == expected.printout.encode())
        desktop.xdotool("key", "ctrl+F12", "ctrl+c")
        wait_until(lambda: b"Break in" in contents(Path("last.txt")))
    assert contents(Path("typed")) == keys.encode()
    screenshot = pygame.image.load("retrobasic-1.png")
    assert screenshot.get_at((0, 0))[:3] == pytest.approx((0xAA, 0, 0), abs=2)  # scaling rounds


def test_the_keyboard_takes_over_from_a_key_file_and_the_last_screen_stays(desktop):
    Path("keys").write_text("1\n1\n0\n")
    with desktop.window("run", "track", "--keys", "keys", "--screen", "last.txt") as run:
        desktop.xdotool("type", "q*12\r1\r0\r")
        wait_until(lambda: contents(Path("last.txt")).endswith(b"9/180\n"))
        assert contents(Path("last.txt")).startswith(b"1\n12\n")
        assert run.poll() is None
        run.terminate()  # SDL takes this for the window being closed
        assert run.wait(PATIENCE) == 0


def test_a_limit_closes_the_window(desktop):
    with desktop.window("run", "randomizer", "--timeout", "3") as run:
        assert run.wait(PATIENCE) == 4
