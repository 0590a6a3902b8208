"""`catlens.build` on lists and frames."""

import numpy as np
import pandas as pd
import pytest

import catlens


def test_lists_and_frames_fill_sites_and_describe_reads_the_library(tmp_path):
    groups = pd.DataFrame({"name": ["allyl", "methoxy"], "smiles": ["*CC=C", "*OC"]})
    library = catlens.build(
        "[*:1]c1cc([*:3])cc([*:2])n1",
        site={("R1", "R2"): ["Me", "Ph"], "R3": groups},
        output=tmp_path / "out",
    )
    names = ["Me_allyl", "Me_methoxy", "Ph_allyl", "Ph_methoxy"]
    assert list(library.structures.name) == names and "iframe" in library._repr_html_()
    assert list(catlens.describe(library, measure="area=sasa()").name) == names

    again = catlens.build(config=tmp_path / "out/settings.toml", output=tmp_path / "again")
    pd.testing.assert_frame_equal(again.structures, library.structures)


def test_a_flat_list_is_one_ligand_and_a_nested_one_is_several(tmp_path):
    with pytest.warns(catlens.CatlensWarning, match="ring 1 is left open"):
        one = catlens.build("Cl[Au]", ligand=["CP(C)C", "C1P"], output=tmp_path / "one")
    assert list(one.structures.formula) == ["C3H9AuClP"]
    two = catlens.build("Cl[Pd]Cl", ligand=[["CP(C)C"], ["N", "CC#N"]], output=tmp_path / "two")
    assert list(two.structures.L2) == ["H3N", "C2H3N"]

    thiol = catlens.build(one, at={"X": 1}, site={"X": "*S"}, output=tmp_path / "thiol")
    assert list(thiol.structures.formula) == ["C3H10AuPS"]
    with pytest.raises(catlens.UsageError, match="nothing has a site R"):
        catlens.build("C", site={"R": "Me"}, output=tmp_path / "none")


def test_an_atom_may_be_numbered_by_a_numpy_integer(tmp_path):
    methane = catlens.build("C", output=tmp_path / "methane")
    ethane = catlens.build(methane, at={"R": np.int64(2)}, site={"R": "Me"}, output=tmp_path / "R")
    assert list(ethane.structures.formula) == ["C2H6"]
