"""`retrobasic run`, from its arguments to its files and its exit status."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from retrobasic.cli import main
from retrobasic.frontends.surfaces import pygame

COMMAND = [sys.executable, "-m", "retrobasic", "run"]
HARD_COPY = "\n1\n\nADA\nGO\n1\n"


def headless(program, *options, keys=""):
    Path("keys").write_bytes(keys if isinstance(keys, bytes) else keys.encode())
    if program[0].isdigit():
        Path("test.bas").write_text(program, encoding="utf-8")
        program = "test.bas"
    return main(["run", program, "--headless", "--keys", "keys", *options])


@pytest.mark.parametrize(
    ("program", "options", "status"),
    [
        ("10 A=1", [], 0),
        ("10 A=1:STOP", [], 0),
        ("10 STOP", ["--machine", "ts1000"], 0),
        ("10 RETURN", [], 1),
        ("10 PRINT USR 0", [], 1),
        ("10 INPUT A", [], 3),
        ("10 GOTO 10", ["--max-steps", "99"], 4),
        ("10 GOTO 10", ["--timeout", "0.05"], 4),
        ("10 RETURN\n20 A=1", ["--goto", "20"], 0),
    ],
)
def test_the_status_tells_how_it_ended_and_the_screen_is_saved(program, options, status):
    assert headless(program, *options, "--screen", "last.txt") == status
    assert Path("last.txt").read_text(encoding="utf-8").count("\n") in (24, 25)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.bas"], "No such file"),
        (["."], "cannot read the program"),
        (["trak"], "no file or bundled program"),
        (["track", "--keys", "missing"], "cannot read the key file missing"),
        (["track", "--seed", "65536"], "--seed"),
        (["track", "--speed", "fast"], "--speed"),
        (["track", "--timeout", "nan"], "--timeout"),
        (["track", "--clock", "noon"], "ISO"),
        (["track", "--colour"], "--colour"),
        (["track", "--terminal"], "not both"),
        (["track", "--screen", "last.gif"], ".txt, .json, .png"),
        (["track", "--printer", "no/such/folder"], "cannot write the printer file"),
        (["track", "--screen", "a.txt", "--printer", "a.txt"], "cannot be both"),
        (["track", "--rom", __file__], "not a ZX81 ROM"),
    ],
)
def test_what_cannot_be_used_gets_one_line_with_the_cause(arguments, cause, capsys):
    assert main(["run", *arguments, "--headless"]) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert cause in printed.err
    assert printed.err.count("\n") == 1


def test_an_input_is_never_written_to():
    assert headless("10 LPRINT 1", "--printer", "test.bas") == 2
    assert Path("test.bas").read_text() == "10 LPRINT 1"


def test_the_printout_is_added_to_printer_txt_with_a_note(capsys):
    Path("printer.txt").write_bytes(b"EARLIER")
    headless("randomizer", keys=HARD_COPY)
    assert Path("printer.txt").read_bytes().startswith(b"EARLIER\r\n PLAYER NAME: ADA\r\n")
    assert capsys.readouterr().err.count("printer.txt") == 1


def test_a_program_that_does_not_print_leaves_no_printer_file():
    headless("track")
    assert not Path("printer.txt").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp437"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_key_file_reads_the_same_however_it_was_saved(encoding, line_end, capsys):
    headless("10 INPUT A$:INPUT B:PRINT A$;B", keys=f"JOSÉ{line_end}2{line_end}".encode(encoding))
    assert capsys.readouterr().out == "? JOSÉ\n? 2\nJOSÉ 2 \n"


def test_recorded_keys_replay(capsys):
    program = "10 INPUT A$:PRINT A$;ASC(INPUT$(1))"
    headless(program, "--record-keys", "recorded", keys="AXC\0K\0KB\r\n\0\nUNUSED")
    first = capsys.readouterr().out
    assert Path("recorded").read_bytes() == b"AXC\0K\0KB\n\0\n"
    headless(program, keys=Path("recorded").read_bytes())
    assert capsys.readouterr().out == first == "? ABC\nABC 10 \n"


@pytest.mark.parametrize(("program", "size"), [("randomizer", (720, 400)), ("track", (256, 192))])
def test_a_picture_has_the_native_size(program, size):
    headless(program, "--screen", "last.png")
    assert struct.unpack(">II", Path("last.png").read_bytes()[16:24]) == size


def test_a_rom_supplies_the_font():
    rom = bytearray(8192)
    rom[7680 + 8 * 38] = 0x80  # the top left pixel of A
    Path("zx81.rom").write_bytes(rom)
    headless('10 PRINT AT 0,0;"A"', "--rom", "zx81.rom", "--screen", "last.png")
    pixels = pygame.image.tobytes(pygame.image.load("last.png"), "RGB")
    assert (pixels[:3], pixels.count(0)) == (b"\0\0\0", 3)


def test_with_no_window_or_terminal_it_runs_headless_on_standard_input():
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    bare.pop("SDL_VIDEODRIVER", None)
    done = subprocess.run([*COMMAND, "track"], input=b"0\n", capture_output=True, env=bare)
    assert (done.returncode, done.stdout) == (1, b"HOW MANY CREATURES TO TRACK?\n0\n3/220\n")
    assert done.stderr.splitlines()[0].endswith(b"so this runs headless")


def test_the_time_limit_includes_waiting_for_standard_input():
    command = [*COMMAND, "track", "--headless", "--timeout", "0.2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.wait(60) == 4


def test_the_bundled_programs_are_listed(capsys):
    assert main(["programs"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert {"randomizer", "track"} <= set(names)


@pytest.mark.parametrize(
    ("program", "draw"),
    [
        ("10 FOR I=1 TO 2\n20 A=RND:B=1\n30 NEXT", "0.12135011"),
        ("10 FOR I=1 TO 2\n20 LET A=RND**1\n30 NEXT I", "0.00112915"),
    ],
)
def test_trace_and_profile_show_the_lines_and_the_draws(program, draw, capsys):
    first, second, third = program.split("\n")
    headless(program, "--trace")
    trace = capsys.readouterr().err.splitlines()
    assert trace[:5] + trace[6:] == [first, second, f"    RND {draw}", third, second, third]
    headless(program, "--profile")
    counts = [line.split(maxsplit=1) for line in capsys.readouterr().err.splitlines()[1:]]
    assert counts == [["1", first], ["2", second], ["2", third]]
