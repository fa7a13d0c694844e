"""The terminal front end, on a pseudo-terminal."""

import os
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty", reason="this system has no pseudo-terminals")


def read_until(terminal, wanted):
    seen = b""
    while wanted not in seen:
        seen += os.read(terminal, 65536)
    return seen


def test_the_screen_is_live_and_keys_reach_the_program(tmp_path):
    (tmp_path / "ask.bas").write_text('10 COLOR 14,1:INPUT "NAME";A$:PRINT "HELLO ";A$:SYSTEM')
    ours, theirs = pty.openpty()
    options = ["--terminal", "--timeout", "30"]
    command = [sys.executable, "-m", "retrobasic", "run", "ask.bas", *options]
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
        os.close(theirs)
        assert b"48;2;0;0;170" in read_until(ours, b"NAME?")
        os.write(ours, b"AXA\x1b[D\x1b[DD\r")
        read_until(ours, b"HELLO ADA")
        assert process.wait(60) == 0
    os.close(ours)
