"""The models as scikit-learn estimators, for `Pipeline`, `GridSearchCV` and the like.

They fit one model to an array of numbers, and no more: `catlens.fit` adds column roles, validation
and intervals.
"""

import numbers
import os
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
except ImportError as error:
    advice = "catlens's estimators need scikit-learn 1.6 or later: pip install -U scikit-learn"
    raise ImportError(advice) from error

from . import _native
from .errors import UsageError

Array = NDArray[np.float64]
Training = tuple[Array, Array, list[int] | None]
Estimator = TypeVar("Estimator", bound="_Regressor")


class _Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    random_state: Any
    n_jobs: int | None

    def fit(
        self: Estimator, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
    ) -> Estimator:
        """Fit the model. Rows with one value of `groups` stay together in any inner folds."""
        x, values = _ready(X, 2), _ready(y, 1)
        if x is None or values is None:
            x, values = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
            values = np.asarray(values, dtype=np.float64)
        else:
            self.n_features_in_ = x.shape[1]
            if hasattr(self, "feature_names_in_"):
                delattr(self, "feature_names_in_")
        units = None if groups is None else np.unique(groups, return_inverse=True)[1].tolist()
        self.model_ = self._fit(
            (_aligned(x), _aligned(values), units), self._seed(), self._threads()
        )
        return self

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row."""
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        x = _ready(X, 2)
        if x is None or x.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
            x = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self.model_.predict(_aligned(x), self._threads())

    def _fit(self, training: Training, seed: int, threads: int | None) -> _native.Model:
        raise NotImplementedError

    def _seed(self) -> int:
        if type(self.random_state) is int and 0 <= self.random_state < 2**32:
            return self.random_state
        random = check_random_state(self.random_state)
        is_number = isinstance(self.random_state, numbers.Integral)
        return int(self.random_state if is_number else random.randint(2**31))

    def _threads(self) -> int | None:
        jobs = 1 if self.n_jobs is None else self.n_jobs
        if not isinstance(jobs, int | np.integer) or jobs == 0 or jobs > 1024:
            raise UsageError(f"`n_jobs` is {jobs!r}, but must be from 1 to 1024, or negative")
        if jobs == -1:
            return None
        return int(jobs) if jobs > 0 else max((os.cpu_count() or 1) + 1 + int(jobs), 1)


class _EquationRegressor(_Regressor):
    _is_average: bool

    def __init__(
        self,
        terms: int | None = None,
        *,
        max_terms: int | None = None,
        max_collinearity: float = 0.5,
        search: str = "exact",
        rank: str = "r2",
        force: Sequence[int] | None = None,
        cross_terms: bool = False,
        squared_terms: bool = False,
        robust: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.terms = terms
        self.max_terms = max_terms
        self.max_collinearity = max_collinearity
        self.search = search
        self.rank = rank
        self.force = force
        self.cross_terms = cross_terms
        self.squared_terms = squared_terms
        self.robust = robust
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, training: Training, seed: int, threads: int | None) -> _native.Model:
        return _native.fit_equation(training, self, self._is_average, seed, threads)

    def _equation(self) -> tuple[float, list[tuple[list[int], float]]]:
        check_is_fitted(self, "model_")
        equation = self.model_.equation()
        assert equation is not None
        return equation

    @property
    def intercept_(self) -> float:
        """The prediction where every term is zero."""
        return self._equation()[0]

    @property
    def terms_(self) -> dict[str, float]:
        """Each term's coefficient, for columns z-scored on the training rows."""
        terms = self._equation()[1]
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        return {"*".join(names[column] for column in columns): slope for columns, slope in terms}


class BestSubsetRegressor(_EquationRegressor):
    """The best equation of a few columns, found by exact search.

    Args:
        terms: The number of terms; by default inner folds choose it.
        max_terms: The most terms to consider; by default 3, or a third of the rows if less.
        max_collinearity: No two terms may have r² at or above this; 1 turns the limit off.
        search: `exact`, `beam`, `forward` or `backward`.
        rank: What ranks equations of one size: `r2` or `q2`.
        force: Positions of the columns that every equation has, counted from 0.
        cross_terms: Whether products of two columns may be terms.
        squared_terms: Whether squares of columns may be terms.
        robust: Whether to discount outlying rows.
        random_state: Where the inner folds derive from.
        n_jobs: How many threads to use; -1 for all cores. Results do not depend on it.
    """

    _is_average = False


class EquationAverageRegressor(_EquationRegressor):
    """A weighted average of the 50 best equations, with inputs held to their training range.

    The parameters are those of `BestSubsetRegressor`; the equations have the largest size allowed.
    """

    _is_average = True


class ExtraTreesRegressor(_Regressor):
    """Extremely randomised trees, like scikit-learn's with `max_features=1/3`.

    Args:
        trees: How many trees to average.
        column_share: The share of the columns that each split tries.
        min_leaf: The fewest rows in a leaf.
        random_state: Where the trees' random choices derive from.
        n_jobs: How many threads to use; -1 for all cores. Results do not depend on it.
    """

    def __init__(
        self,
        trees: int = 100,
        *,
        column_share: float = 1 / 3,
        min_leaf: int = 1,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.trees = trees
        self.column_share = column_share
        self.min_leaf = min_leaf
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, training: Training, seed: int, threads: int | None) -> _native.Model:
        return _native.fit_trees(training, self, seed, threads)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the squared error that the splits remove."""
        check_is_fitted(self, "model_")
        return np.array(self.model_.importance())


def _ready(values: ArrayLike, dimensions: int) -> Array | None:
    """`values` if they need no conversion. scikit-learn's checks take longer than a small fit."""
    if type(values) is not np.ndarray or values.dtype != np.float64:
        return None
    return values if values.ndim == dimensions and values.size > 0 else None


def _aligned(array: Array) -> Array:
    """`array` in the layout that Rust reads: row by row, on whole addresses."""
    return array if array.flags.c_contiguous and array.flags.aligned else array.copy(order="C")
