"""The PC's speaker: square waves, or silence if the host has no audio device."""

from functools import cached_property

import numpy as np

from retrobasic.frontends.surfaces import pygame
from retrobasic.frontends.window.quiet import quietly

_SAMPLE_RATE = 44100
_VOLUME = 3000  # of 32767: a square wave is loud


class Speaker:
    @cached_property
    def _available(self) -> bool:
        try:
            with quietly():
                pygame.mixer.init(_SAMPLE_RATE, size=-16, channels=1, allowedchanges=0)
        except pygame.error:
            return False
        return True

    def play(self, hertz: float, seconds: float) -> None:
        if self._available:
            cycles = np.arange(int(seconds * _SAMPLE_RATE)) * hertz / _SAMPLE_RATE
            wave = np.where(cycles % 1 < 0.5, _VOLUME, -_VOLUME).astype(np.int16)
            pygame.mixer.Channel(0).play(pygame.mixer.Sound(buffer=wave.tobytes()))
