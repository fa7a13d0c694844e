"""Putting a machine before the user: its front end, its keys and its files."""

import math
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from retrobasic.cli.messages import note
from retrobasic.cli.outputs import DefaultPrinter, OutputFile, check_outputs
from retrobasic.devices.fonts import read_rom
from retrobasic.devices.keys import spell_key, split_keys
from retrobasic.devices.peripherals import TsModel
from retrobasic.dialects import DIALECTS
from retrobasic.engine.ending import Outcome
from retrobasic.engine.machine import Machine
from retrobasic.errors import RetrobasicError
from retrobasic.files import read_text
from retrobasic.frontends.frontend import Frontend, Unavailable
from retrobasic.frontends.headless import Headless
from retrobasic.frontends.screen_files import SCREEN_FORMATS
from retrobasic.session import Settings, power_on

_LEAVING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class RunOptions:
    terminal: bool
    headless: bool
    prompt: bool
    keys: Path | None
    record_keys: Path | None
    seed: int | None
    clock: datetime | None
    printer: Path | None
    screens: tuple[Path, ...]
    disk: Path | None
    rom: Path | None
    ram: int
    hz: int
    speed: float | None
    timeout: float | None
    max_steps: int | None

    def __post_init__(self) -> None:
        if self.terminal and self.headless:
            raise RetrobasicError("choose --terminal or --headless, not both")
        for path in self.screens:
            if path.suffix.lower() not in SCREEN_FORMATS:
                endings = ", ".join(SCREEN_FORMATS)
                raise RetrobasicError(f"the screen file {path} must end in one of {endings}")


def play(
    machine_name: str,
    title: str,
    program: Callable[[Machine], Outcome | None],
    options: RunOptions,
    source: Path | None = None,
    home: Path | None = None,
) -> int:
    """Run `program` on a fresh machine, and give the exit status. With no outcome, it prompts."""
    keys = split_keys(read_text(options.keys, "key file")) if options.keys else []
    model = TsModel(options.ram, options.hz, read_rom(options.rom) if options.rom else None)
    settings = Settings(
        options.seed, options.clock, options.max_steps, model, options.disk, home or Path()
    )
    printer = OutputFile(options.printer, "printer file") if options.printer else DefaultPrinter()
    screens = [OutputFile(path, "screen file") for path in options.screens]
    recording = OutputFile(options.record_keys, "key recording") if options.record_keys else None
    outputs = [printer, *screens, *filter(None, [recording])]
    check_outputs(outputs, inputs=[source, options.keys, options.rom])

    frontend = _frontend(options)
    machine = power_on(machine_name, frontend, settings, printer.append, frontend.echo)
    keyboard = machine.devices.keyboard
    keyboard.press(keys)
    if isinstance(frontend, Headless) and not options.keys:
        keyboard.supply = frontend.keys_from_standard_input
    if options.printer:
        printer.append(b"")
    if recording:
        recording.replace(b"")
        keyboard.on_key = lambda key: recording.append(spell_key(key).encode())

    caption = f"{Path(title).name} - {DIALECTS[machine_name].title}"
    with ExitStack() as opened, _ctrl_c_as_break(frontend), frontend.showing(machine, caption):
        for output in outputs:
            opened.callback(output.close)
        outcome = program(machine)
        if outcome is None or options.prompt or frontend.live:
            outcome = machine.converse(outcome)
    sys.stdout.flush()  # the transcript comes before anything on standard error
    for text in frontend.notes:
        note(text)
    for screen in screens:
        screen.replace(SCREEN_FORMATS[screen.path.suffix.lower()](machine.screen))
    return outcome.ending.exit_status


def _frontend(options: RunOptions) -> Frontend:
    """The first that works of window, terminal and headless, starting at the one asked for."""
    if options.headless:
        return Headless(options.speed or math.inf, options.timeout)
    obstacles = []
    if not options.terminal:
        from retrobasic.frontends.window import Window

        try:
            return Window(options.speed or 1, options.timeout)
        except Unavailable as cause:
            obstacles.append(f"no window can open ({cause})")
    from retrobasic.frontends.terminal import Terminal

    frontend: Frontend
    try:
        frontend, instead = Terminal(options.speed or 1, options.timeout), "in the terminal"
    except Unavailable as cause:
        obstacles.append(str(cause))
        frontend, instead = Headless(options.speed or math.inf, options.timeout), "headless"
    if obstacles:
        note(f"{' and '.join(obstacles)}, so this runs {instead}")
    return frontend


@contextmanager
def _ctrl_c_as_break(frontend: Frontend) -> Iterator[None]:
    """A flag, read between statements, leaves no statement half done."""

    def interrupt(*_: object) -> None:
        frontend.break_requested = frontend.leaving = True

    previous = {number: signal.signal(number, interrupt) for number in _LEAVING_SIGNALS}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
