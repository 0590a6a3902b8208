from pathlib import Path

import pandas as pd
import pytest

import catlens

REPOSITORY = Path(__file__).parents[2]
EXAMPLE = REPOSITORY / "examples/phosphines"


@pytest.fixture
def results():
    return pd.read_csv(EXAMPLE / "results.csv")


@pytest.fixture
def ligands():
    return pd.read_csv(EXAMPLE / "ligands.csv")


@pytest.fixture(scope="session")
def fitted():
    join = {"ligand": EXAMPLE / "ligands.csv"}
    return catlens.fit(EXAMPLE / "results.csv", target="ee (%)", join=join)
