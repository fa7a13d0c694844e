"""The Axis & Allies calculator's window, with the screens and buttons of Philip Hall's."""

from retrobasic.frontends.calculator.form import Form
from retrobasic.frontends.calculator.window import run_calculator

__all__ = ["Form", "run_calculator"]
