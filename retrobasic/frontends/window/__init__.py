"""The pygame window."""

from retrobasic.frontends.window.window import Window

__all__ = ["Window"]
