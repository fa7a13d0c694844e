"""The commands that the docs and the help show are real ones, and they run."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from retrobasic.cli import main, retrobasic_command
from test_docs import PAGES, PROJECT

COMMANDS = retrobasic_command.list_commands(click.Context(retrobasic_command))
SHOWN = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    for line in re.findall(r"(?m)^retrobasic .*", block)
]


def arguments_of(line):
    return shlex.split(line.partition(" | ")[0].partition(" > ")[0], comments=True)[1:]


def parse(arguments):
    """Raises if the command or any option is unknown."""
    name, *rest = arguments
    command = retrobasic_command.get_command(click.Context(retrobasic_command), name)
    command.make_context(name, rest).close()


@pytest.fixture
def readers_files():
    """The files that the docs ask a reader to imagine."""
    shutil.copytree(PROJECT / "programs", "programs")
    shutil.copytree(PROJECT / "docs" / "example", ".", dirs_exist_ok=True)
    for name in ("mygame.bas", "game.bas", "MENU.BAS"):
        shutil.copyfile("dragon.bas", name)
    shutil.copyfile("dragon.py", "game.py")
    Path("keys.txt").write_text("1\n")
    recorded = PROJECT / "tests/recordings/gwbasic/randomizer-200-rolls/printer.txt"
    shutil.copyfile(recorded, "printer.txt")
    own_set = re.search(r"```toml\n(.*?)```", (PROJECT / "docs/udice.md").read_text("utf-8"), re.S)
    Path("mine.toml").write_text(own_set[1], encoding="utf-8")


@pytest.mark.usefixtures("readers_files")
@pytest.mark.parametrize("line", SHOWN)
def test_a_command_in_the_docs_runs(line, capsysbinary):
    arguments = arguments_of(line)
    parse(arguments)
    if arguments == ["battle"] or {"--all-seeds", "--roll"} & set(arguments):
        return  # it would open a window, take minutes or wait for a player
    brief = {
        "run": ["--headless", "--keys", "keys.txt", "--max-steps", "500"],
        "port": ["--headless", "--keys", "keys.txt"],
        "fuzz": ["--runs", "2", "--jobs", "1"],
        "rng": ["--count", "1000"],
    }
    main([each for each in arguments if each != "--terminal"] + brief.get(arguments[0], []))
    printed = capsysbinary.readouterr()
    assert not re.search(b"cannot|there is no|Invalid|No such", printed.err), printed.err
    assert printed.out or arguments[0] in ("check", "convert", "run")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_help_has_an_example_that_parses(name, capsys):
    assert main([name, "--help"]) == 0
    examples = re.findall(rf"(?m)^ +(retrobasic {name}\b.*)", capsys.readouterr().out)
    assert examples
    for example in examples:
        parse(arguments_of(example))
