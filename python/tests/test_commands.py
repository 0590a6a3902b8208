"""The commands from Python, against the command line."""

import inspect
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import EXAMPLE

import catlens


def command_line(*arguments):
    return subprocess.check_output([sys.executable, "-m", "catlens", *map(str, arguments)])


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def planted():
    random = np.random.default_rng(0)
    x = random.normal(size=(30, 6))
    return x, 2 * x[:, 1] - x[:, 4] + 0.2 * random.normal(size=30)


def test_the_folder_and_predictions_are_those_of_the_command_line(fitted, tmp_path):
    join = f"--join=ligand={EXAMPLE / 'ligands.csv'}"
    command_line("fit", EXAMPLE / "results.csv", "--target=ee (%)", join, "-o", tmp_path / "cli")
    fitted.save(tmp_path / "python")
    assert files(tmp_path / "python") == files(tmp_path / "cli")
    assert fitted.summary == json.loads((tmp_path / "cli/summary.json").read_text())

    flags = [EXAMPLE / "ligands.csv", "--temperature=0C", "--json"]
    expected = json.loads(command_line("predict", tmp_path / "cli", *flags))["predictions"]
    for result in (fitted, tmp_path / "cli"):
        found = catlens.predict(result, EXAMPLE / "ligands.csv", temperature="0C")
        for column in ("ligand", "prediction", "lower", "upper", "in_domain"):
            assert list(found[column]) == [row[column] for row in expected]


@pytest.mark.parametrize(
    ("convert", "returned"),
    [
        (lambda frame: frame, pd.DataFrame),
        (lambda frame: frame.set_index("ligand"), pd.DataFrame),
        (lambda frame: frame.convert_dtypes(), pd.DataFrame),
        (lambda frame: frame.astype(str).astype(object), pd.DataFrame),
        (lambda frame: frame.astype({"ligand": "category"}), pd.DataFrame),
        (lambda frame: frame.to_dict("list"), pd.DataFrame),
        (lambda frame: frame.to_records(index=False), pd.DataFrame),
        (lambda frame: pl.DataFrame(frame.to_dict("list")), pl.DataFrame),
        (lambda frame: pl.LazyFrame(frame.to_dict("list")), pl.DataFrame),
    ],
)
def test_any_kind_of_frame_gives_what_its_file_gives(fitted, results, ligands, convert, returned):
    result = catlens.fit(convert(results), target="ee (%)", join={"ligand": convert(ligands)})
    for key in ("equation", "models", "verdicts", "descriptors", "tried_and_failed"):
        assert result.summary[key] == fitted.summary[key]
    predictions = result.predict(convert(ligands), temperature=0)
    assert isinstance(predictions, returned) and isinstance(result.tables["training"], returned)
    assert list(predictions["prediction"]) == list(
        fitted.predict(ligands, temperature=0).prediction
    )


def test_arrays_in_any_layout_and_precision():
    x, y = planted()
    x = x.astype(np.float32).astype(np.float64)
    expected = catlens.fit(x, target=y).summary["equation"]
    assert list(expected["terms"]) == ["x2", "x5"]
    strided = np.repeat(x, 2, axis=1)[:, ::2]
    for same in (
        np.asfortranarray(x),
        strided,
        x.astype(np.float32),
        x.astype(">f8"),
        x.astype(object),
    ):
        assert catlens.fit(same, target=list(y)).summary["equation"] == expected


def test_gaps_are_set_aside_and_predictions_keep_the_index():
    x, y = planted()
    frame = pd.DataFrame(x, columns=list("abcdef"), index=range(100, 40, -2))
    frame.loc[100, "b"] = np.nan
    result = catlens.fit(frame, target=pd.Series(y, frame.index), model="linear", terms=2)
    assert result.tables["rows_set_aside"].reason.tolist() == ["no value for `b`"]
    with pytest.warns(catlens.CatlensWarning, match="rows not predicted: 1"):
        frame["predicted"] = result.predict(frame).prediction
    assert frame.predicted.isna().tolist() == [True] + [False] * 29


def test_a_result_from_frames_pickles_and_runs_again(results, ligands, tmp_path):
    result = catlens.fit(results, target="ee (%)", join={"ligand": ligands}, set={"trees": 10})
    copy = pickle.loads(pickle.dumps(result))
    assert copy.summary == result.summary and copy._repr_html_() == result._repr_html_()
    assert copy.tables["equations"].equals(result.tables["equations"])
    assert copy.predict(ligands, temperature="rt").equals(result.predict(ligands, temperature="rt"))

    # Fitting into the folder that holds the inputs must not remove them.
    copy.save(tmp_path / "out")
    for _ in range(2):
        again = catlens.fit(config=tmp_path / "out/settings.toml", output=tmp_path / "out")
        assert again.summary["models"] == result.summary["models"]


def test_a_level_that_cannot_be_fitted_is_a_warning():
    x, y = planted()
    table = {"metal": ["Cu"] * 28 + ["Fe"] * 2, "a": x[:, 1], "y": y}
    with pytest.warns(catlens.CatlensWarning, match="`Fe` was not fitted"):
        result = catlens.fit(table, target="y", by="metal")
    assert len(result.tables["Cu/training"]) == 28 and "y Cu: " in repr(result)


def test_inspect_shows_roles_and_keeps_text_as_text(results):
    found = catlens.inspect(
        results.rename(columns={"entry": "<b>id"}), target="ee (%)", classifier="ligand"
    )
    assert found.columns.role.tolist() == ["id", "id", "descriptor", "set aside", "target"]
    assert "&lt;b&gt;id" in found._repr_html_()


X, Y = planted()
TWICE = pd.DataFrame(np.c_[X, Y], columns=[*"abcde", "y", "y"])


@pytest.mark.parametrize(
    ("table", "keywords", "kind", "message"),
    [
        (X[:, 0], {"target": Y}, catlens.TableError, r"not ndarray of shape \(30,\)"),
        (X[None], {"target": Y}, catlens.TableError, r"shape \(1, 30, 6\)"),
        (X, {"target": Y[:9]}, catlens.TableError, "30 rows, but `target` has 9"),
        (X, {"target": X}, catlens.TableError, "must be one column"),
        (X * 1j, {"target": Y}, catlens.TableError, "real numbers"),
        (X, {"target": Y * np.nan}, catlens.TableError, "leaves 0 rows"),
        (np.where(X > 1.5, np.inf, X), {"target": Y}, catlens.TableError, "`inf` is not a number"),
        ({"a": [1, 2], "y": [1]}, {"target": "y"}, catlens.TableError, "differ in length"),
        ({"a": [*X[1:, 0], {}], "y": Y}, {"target": "y"}, catlens.TableError, "A31: `{}` is not a"),
        (TWICE, {"target": "y"}, catlens.TableError, "several columns named `y`"),
        (pd.DataFrame(X), {"target": pd.Series(Y)[::-1]}, catlens.TableError, "different indexes"),
        (pd.DataFrame(), {"target": "y"}, catlens.FileError, "<table>"),
        ("absent.csv", {"target": "y"}, catlens.FileError, "absent.csv"),
        (X, {}, catlens.UsageError, "--target"),
        (X, {"target": Y, "terms": -1}, catlens.UsageError, "--terms"),
        (X, {"target": Y, "robust": "yes"}, catlens.UsageError, "true or false"),
        (X, {"target": Y, "output": EXAMPLE}, catlens.OutputError, "not an earlier result"),
        (X, {"target": Y, "trees": 5}, TypeError, "trees"),
    ],
)
def test_bad_input_names_its_cause(table, keywords, kind, message):
    with pytest.raises(kind, match=message):
        catlens.fit(table, **keywords)


def test_a_folder_without_a_model_is_a_model_error():
    with pytest.raises(catlens.ModelError, match="has no model.json"):
        catlens.predict(EXAMPLE, X)


@pytest.mark.parametrize("function", [catlens.fit, catlens.predict, catlens.inspect])
def test_help_explains_every_keyword(function):
    assert all(f" {name}: " in function.__doc__ for name in inspect.signature(function).parameters)


def test_numpy_is_the_only_dependency():
    script = """
import sys
sys.modules.update(pandas=None, polars=None, sklearn=None)
import catlens
table = {"a": [1, 2, 3, 4, 5, 7], "y": [1.1, 2.3, 2.9, 4.2, 4.8, 7.4]}
print(list(catlens.fit(table, target="y").predict(table, quiet=True))[:2])
"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"['row', 'prediction']\n"


def test_completions_know_the_flags():
    assert b"--max-collinearity" in command_line("completions", "bash")
