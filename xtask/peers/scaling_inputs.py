"""Made-up inputs of any size, for scaling.py. Each function writes its files once."""

import gzip
import itertools
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import catlens

RANDOM = np.random.default_rng(9)
HEADS = ["C", "CC", "C(C)C", "OC", "N(C)C", "c1ccccc1", "C(F)(F)C", "SC", "C(=O)O", "C1CCC1"]
TAILS = ["C", "CC", "CO", "CF", "CCl", "C#N", "C(C)(C)C", "C=C", "CBr", "COC"]
#: A hundred different substituents, in such an order that the first few are as large as the rest.
GROUPS = [HEADS[at % 10] + TAILS[(3 * at + at // 10) % 10] for at in range(100)]
#: A salicylaldiminate on nickel.
CORE = "Cl[Ni]1([P](C)(C)C)Oc2c([*:1])cc([*:2])cc2C=[N]1[*:3]"


def write(name: str, columns: Mapping[str, list[str] | NDArray[np.float64]]) -> str:
    cells = [
        [f"{value:.5g}" for value in column] if isinstance(column, np.ndarray) else column
        for column in columns.values()
    ]
    rows = [list(columns), *zip(*cells, strict=True)]
    Path(name).write_text("\n".join(",".join(row) for row in rows))
    return name


def descriptors(rows: int, prefix: str, count: int) -> dict[str, NDArray[np.float64]]:
    """Columns that are correlated through eight factors, as real descriptors are."""
    shared = RANDOM.normal(size=(rows, 8)) @ RANDOM.normal(size=(8, count)) / 3
    values = shared + RANDOM.normal(size=(rows, count))
    return {f"{prefix}{at}": values[:, at] for at in range(count)}


def names(prefix: str, numbers: range | NDArray[np.int64]) -> list[str]:
    return [f"{prefix}{number}" for number in numbers]


@cache
def ligands(rows: int, columns: int) -> str:
    """One row for each ligand, with a selectivity that follows two descriptors."""
    x = descriptors(rows, "d", columns)
    y = x["d3"] - 0.7 * x["d11"] + 0.3 * RANDOM.normal(size=rows)
    return write(f"ligands-{rows}-{columns}.csv", {"name": names("L", range(rows)), "y": y, **x})


@cache
def plate(rows: int, measured: int | None = None) -> tuple[str, dict[str, str]]:
    """Yields of different combinations of three components, and the table of each component."""
    side, joins, effect = int(np.ceil((1.2 * rows) ** (1 / 3))), {}, np.zeros(rows)
    picks = np.unravel_index(RANDOM.permutation(side**3)[:rows], (side,) * 3)
    labels = {}
    for key, pick in zip(["ligand", "base", "substrate"], picks, strict=True):
        x = descriptors(side, f"{key}_", 25)
        joins[key] = write(f"{key}-{rows}-{measured}.csv", {key: names(key, range(side)), **x})
        labels[key] = names(key, pick)
        effect += (x[f"{key}_0"] + 0.5 * x[f"{key}_1"] ** 2 - 1)[pick]
    yields = 100 / (1 + np.exp(-(effect + 0.5 * RANDOM.normal(size=rows)) / 2))
    known = [f"{value:.1f}" for value in yields[:measured]]
    results = {**labels, "yield": known + [""] * (rows - len(known))}
    return write(f"plate-{rows}-{measured}.csv", results), joins


def sites(count: int) -> dict[str, str]:
    """Substituents for the three sites of the core, that give about so many structures."""
    side = round((count / 5) ** 0.5)
    groups = ",".join(f"*{group}" for group in GROUPS[:side])
    return {"R1": groups, "R2": groups, "R3": "Me,Et,iPr,Ph,Bn"}


@cache
def library(count: int) -> str:
    catlens.build(CORE, site=sites(count), output=f"library-{count}", quiet=True)
    return f"library-{count}"


@cache
def barriers(count: int) -> str:
    """A value for each structure of a library, which grows with its atoms."""
    files = sorted(Path(library(count)).glob("*.xyz"))
    atoms = np.array([float(file.read_text().split()[0]) for file in files])
    y = 0.2 * atoms + 0.3 * RANDOM.normal(size=len(files))
    return write(f"barriers-{count}.csv", {"name": [file.stem for file in files], "y": y})


@cache
def smiles(count: int) -> str:
    trios = itertools.islice(itertools.combinations(GROUPS, 3), count)
    texts = [f"P({a})({b}){c}" for a, b, c in trios]
    return write(f"smiles-{count}.csv", {"name": names("L", range(count)), "smiles": texts})


@cache
def runs(count: int, real: Path) -> str:
    """The real runs of a folder taken round and round, each shaken by 0.005 Å."""
    folder, sources = Path(f"runs-{count}"), sorted(real.glob("run*.trj.gz"))
    folder.mkdir()
    for number, source in zip(range(count), itertools.cycle(sources)):
        lines = gzip.decompress(source.read_bytes()).decode().splitlines()
        length = int(lines[0]) + 2
        shifts = RANDOM.normal(scale=0.005, size=(len(lines), 3)).tolist()
        for at, (line, (a, b, c)) in enumerate(zip(lines, shifts, strict=True)):
            if at % length >= 2:
                element, x, y, z = line.split()
                lines[at] = f"{element} {float(x) + a:.5f} {float(y) + b:.5f} {float(z) + c:.5f}"
        (folder / f"run{number}.xyz").write_text("\n".join(lines) + "\n")
    return str(folder)
