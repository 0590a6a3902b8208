"""From keywords to the settings that Rust parses, and from its answers to Python's types."""

import json
import numbers
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from . import _native, _tables
from ._progress import progress
from ._tables import Columns, Frame, Table
from .errors import CatlensWarning, TableError
from .results import (
    Computation,
    Design,
    Explanation,
    FitResult,
    Inspection,
    Library,
    Mechanism,
    Sampling,
    Screening,
    StructureInspection,
)

# Warnings point past this module and the command, at the line that called it.
CALLER = 3
# How many failures a warning names.
NAMED = 20
# What settings call a result that has no folder.
IN_MEMORY = "<result in memory>"


class Call:
    """The arguments of one command, as the native module reads them."""

    def __init__(self, keywords: dict[str, Any]) -> None:
        self.config = keywords.pop("config")
        self.progress: Callable[[str, int, int], None] | None = None
        self.tables: list[tuple[str, Columns]] = []
        self.library = _tables.library_of(keywords.get("table", keywords.get("paths")))
        target = keywords.get("target")
        if target is not None and not isinstance(target, str | int):
            keywords["table"], keywords["target"] = _with_target(keywords["table"], target)
        given = ((name, value) for name, value in keywords.items() if value is not None)
        self.given = [(name, self._texts(name, value)) for name, value in given]

    def _texts(self, name: str, value: Any) -> list[str]:
        """A keyword's value as the flags would give it."""
        if name == "paths" and _is_many(value):
            return [_text(path) for path in value]
        if name in ("table", "test", "paths", "atom_map", "classes"):
            return [self._locate(value, f"<{name}>")]
        if name == "join" and isinstance(value, Mapping):
            keys = [key if isinstance(key, str) else ",".join(key) for key in value]
            tables = zip(keys, value.values(), strict=True)
            return [f"{key}={self._locate(table, f'<table for {key}>')}" for key, table in tables]
        if name in ("site", "at") and isinstance(value, Mapping):
            keys = [key if isinstance(key, str) else ",".join(key) for key in value]
            lists = zip(keys, value.values(), strict=True)
            return [f"{key}={self._members(items, f'<list for {key}>')}" for key, items in lists]
        if name == "vary" and isinstance(value, Mapping):
            return [f"{key}={self._candidates(item, key)}" for key, item in value.items()]
        if isinstance(value, Mapping):
            return [f"{key}={_text(item)}" for key, item in value.items()]
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [_text(item) for item in value]
        return [_text(value)]

    def _candidates(self, given: Any, column: str) -> str:
        """A table, a path, one value or several; None stands for the training levels."""
        if _is_many(given):
            return "".join(f"{_text(value)};" for value in given)
        if isinstance(given, Iterable) or hasattr(given, "columns"):
            return self._locate(given, f"<candidates for {column}>")
        return "" if given is None else _text(given)

    def _members(self, given: Any, name: str) -> str:
        """A list for `build`: a table, a path, one SMILES or atom, or several."""
        if _is_many(given):
            return ",".join(_text(member) for member in given)
        return _text(given) if isinstance(given, numbers.Integral) else self._locate(given, name)

    def _locate(self, table: Table, name: str) -> str:
        if isinstance(table, str | os.PathLike):
            return _text(table)
        self.tables.append((name, _tables.to_columns(table, name)))
        return name


def describe(keywords: dict[str, Any]) -> Frame:
    with _prepared(keywords) as call:
        columns, text = _native.describe(call)
    summary = json.loads(text)
    _warn_of(summary["failures"])
    frame = _tables.to_frame(
        columns, call.library, measured={c["column"] for c in summary["columns"]}
    )
    if hasattr(frame, "attrs"):
        frame.attrs["catlens"] = summary
    return frame


def fit(keywords: dict[str, Any]) -> FitResult:
    with _prepared(keywords) as call:
        fitted, summary, levels = _native.fit(call)
    tables = {level: dict(tables) for level, tables in levels}
    result = FitResult(fitted, json.loads(summary), tables, call.library)
    _warn_of(result.summary.get("undescribed", []))
    for level, why in result.summary.get("failures", {}).items():
        warnings.warn(f"`{level}` was not fitted: {why}", CatlensWarning, CALLER)
    return result


def predict(keywords: dict[str, Any]) -> Frame:
    is_in_memory = isinstance(keywords["result"], FitResult)
    fitted = keywords.pop("result")._fitted if is_in_memory else None
    quiet = keywords["quiet"]
    with _prepared(keywords) as call:
        columns, failed, notes = _native.predict(call, fitted)
    if failed:
        warnings.warn(f"rows not predicted: {failed}; `note` says why", CatlensWarning, CALLER)
    for note in [] if quiet else notes:
        warnings.warn(note, CatlensWarning, CALLER)
    frame = _tables.to_frame(columns, call.library)
    # With the table's own index, the predictions line up when assigned to it.
    if call.library == "pandas" and len(frame) == len(keywords["table"]):
        frame.index = keywords["table"].index.set_names([None] * keywords["table"].index.nlevels)
    return frame


def explain(keywords: dict[str, Any]) -> Explanation:
    is_in_memory = isinstance(keywords["result"], FitResult)
    result = keywords.pop("result") if is_in_memory else None
    with _prepared(keywords) as call:
        explained = _native.explain(call, result and result._fitted)
    library = result._library if result and keywords["table"] is None else call.library
    explanation = Explanation(explained, library)
    _warn_of(explanation.summary["failures"])
    return explanation


def design(keywords: dict[str, Any]) -> Design:
    # Here a list of targets holds names, where `fit` takes values.
    targets = keywords.pop("target")
    with _prepared(keywords) as call:
        if targets is not None:
            call.given.append(("target", call._texts("target", targets)))
        result = Design(_native.design(call), call.library)
    _warn_of(result.summary["undescribed"])
    return result


def screen(keywords: dict[str, Any]) -> Screening:
    given = keywords["result"]
    results = list(given) if isinstance(given, list | tuple) else [given]
    held = [result for result in results if isinstance(result, FitResult)]
    keywords["result"] = given and [IN_MEMORY if it in held else it for it in results]
    with _prepared(keywords) as call:
        found = _native.screen(call, [result._fitted for result in held], IN_MEMORY)
    screening = Screening(found, held[0]._library if held else "")
    _warn_of(screening.summary["undescribed"])
    return screening


def mechanism(keywords: dict[str, Any]) -> Mechanism:
    runs = keywords.pop("runs")
    listed = [] if runs is None else list(runs) if _is_many(runs) else [runs]
    with _prepared(keywords) as call:
        names = [call._locate(run, f"run {number}") for number, run in enumerate(listed, 1)]
        call.given += [("runs", names)] if names else []
        found = _native.mechanism(call)
    result = Mechanism(found, _tables.library_of(listed[0] if listed else None))
    _warn_of(result.summary["failures"])
    return result


def build(keywords: dict[str, Any]) -> Library:
    core, ligand = keywords.pop("core"), keywords.pop("ligand")
    # A list of lists or tables gives a ligand from each; a flat one gives one ligand.
    ligand = list(ligand) if _is_many(ligand) else ligand
    is_nested = _is_many(ligand) and not all(isinstance(it, str | os.PathLike) for it in ligand)
    with _prepared(keywords) as call:
        call.given += [] if core is None else [("core", [call._members(core, "<core>")])]
        lists = enumerate(ligand if is_nested else [] if ligand is None else [ligand], 1)
        texts = [call._members(members, f"<ligands {number}>") for number, members in lists]
        call.given += [("ligand", texts)] if texts else []
        result = Library(*_native.build(call))
    _warn_of(result.summary["failures"])
    return result


def compute(keywords: dict[str, Any]) -> Computation:
    with _prepared(keywords) as call:
        result = Computation(*_native.compute(call))
    _warn_of(result.summary["failures"])
    return result


def sample(keywords: dict[str, Any]) -> Sampling:
    with _prepared(keywords) as call:
        result = Sampling(*_native.sample(call))
    _warn_of(result.summary["failures"])
    return result


def inspect(keywords: dict[str, Any]) -> Inspection | StructureInspection:
    with _prepared(keywords) as call:
        found, columns, drawing = _native.inspect(call)
    frame = _tables.to_frame(columns, call.library)
    if drawing is None:
        return Inspection(json.loads(found), frame)
    return StructureInspection(json.loads(found), frame, drawing)


@contextmanager
def _prepared(keywords: dict[str, Any]) -> Iterator[Call]:
    settings = dict(keywords)
    with progress(settings.pop("quiet")) as draw:
        call = Call(settings)
        call.progress = draw
        yield call


def _warn_of(failures: list[dict[str, str]]) -> None:
    if failures:
        lines = [f"{failure['name']}: {failure['cause']}" for failure in failures[:NAMED]]
        message = "\n  ".join([f"inputs that failed: {len(failures)}", *lines])
        warnings.warn(message, CatlensWarning, CALLER + 1)


def _is_many(paths: Any) -> bool:
    """Whether it lists paths or SMILES, rather than being one of them or a table."""
    is_table = isinstance(paths, Mapping) or hasattr(paths, "columns")
    is_table |= getattr(paths, "ndim", 1) > 1
    return isinstance(paths, Iterable) and not isinstance(paths, str) and not is_table


def _text(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return str(value).lower() if type(value).__name__ in ("bool", "bool_") else str(value)


def _with_target(table: Table, values: Any) -> tuple[dict[str, Any], str]:
    """The table with `values` as a further column, and that column's name."""
    if isinstance(table, str | os.PathLike):
        raise TableError("with a file, `target` must be the name of a column")
    columns = _tables.to_columns(table, "<table>")
    named = dict(columns)
    if len(named) < len(columns):
        raise TableError("<table> has several columns of one name; give each its own")
    if _tables.library_of(table) == _tables.library_of(values) == "pandas":
        if not table.index.equals(values.index):
            raise TableError("`target` and the table have different indexes; align them first")
    name = str(getattr(values, "name", None) or "y")
    while name in named:
        name += " (target)"
    column = _tables.to_column(values, "`target`")
    if columns and len(column) != len(columns[0][1]):
        raise TableError(f"the table has {len(columns[0][1])} rows, but `target` has {len(column)}")
    return {**named, name: column}, name
