"""A pool of processes, and a progress bar for its work."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

MOST_JOBS = 61  # Windows allows no more


@contextmanager
def worker_pool(jobs: int | None) -> Iterator[Executor | None]:
    """None for a single job. The workers leave Ctrl-C to this process, which ends them."""
    jobs = jobs or min(os.cpu_count() or 1, MOST_JOBS)
    if jobs == 1:
        yield None
        return
    deafen = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), signal.signal, deafen)
    try:
        handler = signal.signal(*deafen)  # inherited, so that it holds while they start up too
        for _ in range(jobs):
            pool.submit(int)  # any task makes the pool start a worker now
        signal.signal(signal.SIGINT, handler)
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """On standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )
