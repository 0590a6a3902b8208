"""A line of progress, in a notebook or on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

WIDTH = 60


@contextmanager
def progress(quiet: bool) -> Iterator[Callable[[str, int, int], None] | None]:
    """Yields what draws the line, or None if nobody is watching; clears the line at the end."""
    in_notebook = type(sys.stdout).__module__.startswith("ipykernel")
    # Notebooks paint standard error red.
    stream = sys.stdout if in_notebook else sys.stderr
    if quiet or not (in_notebook or (stream is not None and stream.isatty())):
        yield None
        return
    is_drawn = False

    def draw(stage: str, done: int, steps: int) -> None:
        nonlocal is_drawn
        is_drawn = True
        bar = f" {'█' * (20 * done // steps):░<20} {done}/{steps}" if steps else "…"
        print(f"\r{stage + bar:<{WIDTH}}", end="", file=stream, flush=True)

    try:
        yield draw
    finally:
        if is_drawn:
            print(f"\r{'':<{WIDTH}}\r", end="", file=stream, flush=True)
