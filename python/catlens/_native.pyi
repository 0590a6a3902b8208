import os
from pathlib import Path
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._calls import Call
from ._tables import Columns

__all__ = [
    "VERSION",
    "Fitted",
    "Model",
    "fit",
    "fit_equation",
    "fit_trees",
    "inspect",
    "main",
    "predict",
]

_Array: TypeAlias = NDArray[np.float64]
_Training: TypeAlias = tuple[_Array, _Array, list[int] | None]

VERSION: str

@final
class Fitted:
    def __new__(cls, files: list[tuple[str, bytes]], inputs: list[Path]) -> Fitted: ...
    def __getnewargs__(self) -> tuple[list[tuple[str, bytes]], list[Path]]: ...
    def report(self) -> str: ...
    def save(self, folder: str | os.PathLike[str]) -> None: ...

@final
class Model:
    def __new__(cls, saved: bytes, columns: int) -> Model: ...
    def __getnewargs__(self) -> tuple[bytes, int]: ...
    def predict(self, x: _Array, threads: int | None) -> _Array: ...
    def equation(self) -> tuple[float, list[tuple[list[int], float]]] | None: ...
    def importance(self) -> list[float] | None: ...

def main(arguments: list[str]) -> int: ...
def fit(call: Call) -> tuple[Fitted, str, list[tuple[str, list[tuple[str, Columns]]]]]: ...
def predict(call: Call, fitted: Fitted | None) -> tuple[Columns, int, list[str]]: ...
def inspect(call: Call) -> tuple[str, Columns]: ...
def fit_equation(
    training: _Training, parameters: Any, average: bool, seed: int, threads: int | None
) -> Model: ...
def fit_trees(training: _Training, parameters: Any, seed: int, threads: int | None) -> Model: ...
