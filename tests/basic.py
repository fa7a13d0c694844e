"""Running a few lines of BASIC in a test."""

import retrobasic


def run(machine, text, **options):
    return retrobasic.run(retrobasic.parse_listing(text, machine), max_steps=200_000, **options)


def pc(text, **options):
    return run("gwbasic", text, **options)


def ts(text, **options):
    return run("ts1000", text, **options)
