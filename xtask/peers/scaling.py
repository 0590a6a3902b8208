"""Time each command, and its Python function, at a tenth of the usual size, at that, and at ten.

Usage: python scaling.py PROGRAM DATA [REGEX]     in an empty folder; REGEX picks some of the rows
"""

import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import scaling_inputs as made

import catlens
import catlens.estimators

PROGRAM, DATA = sys.argv[1], Path(sys.argv[2])
COPPER = DATA / "trajectories/cu_cn"
#: A command, its positional arguments, and its keywords.
Call = tuple[str, list[str], dict[str, Any]]


def fit_plate(rows: int) -> Call:
    table, joins = made.plate(rows)
    return "fit", [table], {"target": "yield", "join": joins}


def fit_structures(count: int, **more: Any) -> Call:
    keywords = {"target": "y", "structures": made.library(count), **more}
    return "fit", [made.barriers(count)], keywords


def fit_ligands(rows: int, columns: int = 150, **more: Any) -> Call:
    return "fit", [made.ligands(rows, columns)], {"target": "y", **more}


def fit_kernel(count: int) -> Call:
    return fit_structures(count, model="kernel")


@cache
def fitted(fit: Callable[[int], Call], size: int) -> str:
    (_, arguments, keywords), folder = fit(size), f"{fit.__name__}-{size}"
    catlens.fit(*arguments, **keywords, output=folder, quiet=True)
    return folder


def design(rows: int) -> Call:
    table, joins = made.plate(rows, 48)
    return "design", [table], {"target": "yield", "join": joins, "batch": 12}


def dft_inputs(count: int) -> Call:
    Path("template.gjf").write_text("# pm6\n\n{name}\n\n{charge} {multiplicity}\n{geometry}\n\n")
    return "compute", [made.library(count)], {"template": "template.gjf"}


def sample(runs: int) -> Call:
    lengths = {"time": "60fs", "equilibrate": "100fs", "restrain": "2-3=2.55"}
    return "sample", [str(COPPER / "start.xyz")], {"runs": runs, **lengths}


#: What is timed, the usual size, and the call at a size.
CASES: list[tuple[str, int, Callable[[int], Call]]] = [
    ("`inspect`, rows of 150 columns", 3000, lambda n: ("inspect", [made.ligands(n, 150)], {})),
    ("`build`, structures", 500, lambda n: ("build", [made.CORE], {"site": made.sites(n)})),
    ("`compute --template`, structures", 500, dft_inputs),
    ("`sample`, runs of 160 fs", 10, sample),
    ("`describe`, structures", 500, lambda n: ("describe", [made.library(n)], {})),
    ("`describe`, SMILES", 1000, lambda n: ("describe", [made.smiles(n)], {})),
    ("`fit`, ligands × 150", 120, fit_ligands),
    ("`fit`, 40 × descriptors", 200, lambda n: fit_ligands(40, n)),
    ("`fit`, reactions with three joins", 3000, fit_plate),
    ("`fit`, ligands in two classes", 200, lambda n: fit_ligands(n, active=">0")),
    ("`fit --model kernel`, structures", 500, fit_kernel),
    (
        "`fit --model schnet`, one epoch of structures",
        500,
        lambda n: fit_structures(n, model="schnet", epochs=1, no_validation=True),
    ),
    (
        "`predict`, rows",
        3000,
        lambda n: ("predict", [fitted(fit_ligands, 120), made.ligands(n, 150)], {}),
    ),
    (
        "`predict`, structures",
        500,
        lambda n: ("predict", [fitted(fit_kernel, 500), made.library(n)], {}),
    ),
    ("`explain`, ligands", 120, lambda n: ("explain", [fitted(fit_ligands, n)], {})),
    ("`explain`, reactions", 3000, lambda n: ("explain", [fitted(fit_plate, n)], {})),
    ("`explain`, structures", 500, lambda n: ("explain", [fitted(fit_kernel, n)], {})),
    (
        "`screen`, ligands",
        3000,
        lambda n: ("screen", [fitted(fit_ligands, 120)], {"vary": {"name": made.ligands(n, 150)}}),
    ),
    ("`design`, candidates", 3000, design),
    (
        "`mechanism`, runs",
        40,
        lambda n: ("mechanism", [made.runs(n, COPPER / "300K")], {"dt": "2fs"}),
    ),
]


def flags(keywords: dict[str, Any]) -> list[str]:
    words = []
    for key, value in keywords.items():
        values = [f"{a}={b}" for a, b in value.items()] if isinstance(value, dict) else [value]
        flag = "--" + key.replace("_", "-")
        words += [flag if item is True else f"{flag}={item}" for item in values]
    return words


def seconds_of(work: Callable[[], object]) -> float:
    """The best of three, unless it takes over two seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(call: Call) -> tuple[float, float, float]:
    """The seconds and megabytes of a command, and the seconds of the same from Python."""
    command, arguments, keywords = call
    ending = ".csv" if command in ("inspect", "describe", "predict") else ""

    def own() -> dict[str, Any]:
        # A new place each time, since finished jobs would not run again.
        return {**keywords, "threads": 2, "output": f"output/{time.time_ns()}{ending}"}

    def run() -> None:
        timer = ["/usr/bin/time", "--format=%M", "--output=memory"]
        subprocess.run([*timer, PROGRAM, command, *arguments, *flags(own()), "-q"], check=True)

    in_python = seconds_of(lambda: getattr(catlens, command)(*arguments, **own()))
    return seconds_of(run), int(Path("memory").read_text()) * 1024 / 1e6, in_python


def duration(seconds: float) -> str:
    return f"{1e3 * seconds:.2g} ms" if seconds < 0.095 else f"{seconds:.2f} s"


def commands(word: str) -> None:
    print("\n| Command | Usual size | A tenth | Usual | Ten times | Its memory | From Python |")
    print("| --- " * 7 + "|")
    for title, usual, call in CASES:
        if re.search(word, title):
            runs = [measure(call(size)) for size in (usual // 10, usual, 10 * usual)]
            times = " | ".join(duration(own) for own, _, _ in runs)
            ratios = ", ".join(f"{python / own:.1f}" for own, _, python in runs)
            print(f"| {title} | {usual} | {times} | {runs[2][1]:.0f} MB | {ratios} |", flush=True)


def fit_and_predict(name: str, rows: int) -> float:
    x = np.column_stack(list(made.descriptors(rows, "", 150).values()))
    y = x[:, 3] - 0.7 * x[:, 11] + 0.3 * made.RANDOM.normal(size=rows)
    target = y > 0 if name.endswith("Classifier") else y
    return seconds_of(lambda: getattr(catlens, name)().fit(x, target).predict(x))


def estimators(word: str) -> None:
    print("\n| Estimator | 30 rows | 300 rows | 3000 rows |\n" + "| --- " * 4 + "|")
    for name in dir(catlens.estimators):
        if re.fullmatch("[A-Z].+(Regressor|Classifier)", name) and re.search(word, name):
            times = [duration(fit_and_predict(name, rows)) for rows in (30, 300, 3000)]
            print(f"| `{name}` | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", catlens.CatlensWarning)
    commands("".join(sys.argv[3:]))
    estimators("".join(sys.argv[3:]))
