"""scikit-learn's protocol, once for all estimators.

An estimator is a dataclass whose fields are its parameters, and whose `_model` is its name after
`--model`. The fields are that model's keys after `--set`, where `None` leaves a key unset.
"""

import numbers
import os
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, check_random_state, validate_data
except ImportError as error:
    advice = "catlens's estimators need scikit-learn 1.6 or later: pip install -U scikit-learn"
    raise ImportError(advice) from error

from . import _native
from .errors import TableError, UsageError

Array = NDArray[np.float64]
Training = tuple[Array, Array, list[int] | None]
Self = TypeVar("Self", bound="Estimator")


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """What regressors and classifiers share."""

    _model: ClassVar[str]
    random_state: Any = 0
    n_jobs: int | None = None

    def fit(self: Self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the model. Rows with one value of `groups` stay together in any inner folds."""
        x, values = self._training(X, y)
        labels = None if groups is None else np.ravel(groups)
        units = None if labels is None else np.unique(labels, return_inverse=True)[1].tolist()
        training = (_aligned(x), _aligned(values), units)
        self.model_ = self._fit(training, self._seed(), self._threads())
        return self

    def _training(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        raise NotImplementedError

    def _fit(self, training: Training, seed: int, threads: int | None) -> _native.Model:
        own = [field.name for field in fields(self) if field.name not in ("random_state", "n_jobs")]
        given = [(key, getattr(self, key)) for key in own]
        texts = [(key, str(value).lower()) for key, value in given if value is not None]
        return _native.fit_model(training, self._model, texts, seed, threads)

    def _fitted(self) -> _native.Model:
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        return self.model_

    def _rows(self, X: ArrayLike) -> Array:
        x = _ready(X, 2)
        if x is None or x.shape[1] != self.n_features_in_ or hasattr(self, "feature_names_in_"):
            x = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return _aligned(x)

    def _predict(self, X: ArrayLike) -> Array:
        return self._fitted().predict(self._rows(X), self._threads())

    def _names(self) -> list[str]:
        numbered = (f"x{column}" for column in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))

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


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """An estimator of a number."""

    def predict(self, X: ArrayLike) -> Array:
        """One prediction for each row."""
        return self._predict(X)

    def _training(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        x, values = _ready(X, 2), _ready(y, 1)
        if x is None or values is None:
            rows, given = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
            return rows, np.asarray(given, dtype=np.float64)
        self.n_features_in_ = x.shape[1]
        if hasattr(self, "feature_names_in_"):
            delattr(self, "feature_names_in_")
        return x, values


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """An estimator of two classes. The second of `classes_` is the active one."""

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row."""
        is_active = self._predict(X) > self._cutoff()
        return self.classes_.take(is_active.astype(int))

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class, with a column for each of `classes_`."""
        active = self._predict(X).clip(0, 1)
        return np.column_stack([1 - active, active])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _cutoff(self) -> float:
        return 0.5

    def _training(self, X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        x, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        classes, positions = np.unique(labels, return_inverse=True)
        if len(classes) != 2:
            found = "1 class" if len(classes) == 1 else f"{len(classes)} classes"
            raise TableError(f"Only binary classification is supported. y has {found}.")
        self.classes_: NDArray[Any] = classes
        return x, positions.astype(np.float64)


class WithTerms(Estimator):
    """An estimator whose model is an equation."""

    @property
    def intercept_(self) -> float:
        """The equation's value where every term is zero."""
        return self._equation()[0]

    @property
    def terms_(self) -> dict[str, float]:
        """Each term's coefficient, for columns z-scored on the training rows."""
        terms, names = self._equation()[1], self._names()
        return {"*".join(names[column] for column in columns): slope for columns, slope in terms}

    def _equation(self) -> tuple[float, list[tuple[list[int], float]]]:
        equation = self._fitted().equation()
        assert equation is not None
        return equation


class WithTrees(Estimator):
    """An estimator whose model is a set of trees."""

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the squared error that the splits remove."""
        return np.array(self._fitted().importance())


def _ready(values: ArrayLike, dimensions: int) -> Array | None:
    """`values` if they need no conversion. scikit-learn's checks take longer than a small fit."""
    if type(values) is not np.ndarray or values.dtype != np.float64:
        return None
    return values if values.ndim == dimensions and values.size > 0 else None


def _aligned(array: Array) -> Array:
    """`array` in the layout that Rust reads: row by row, on whole addresses."""
    return array if array.flags.c_contiguous and array.flags.aligned else array.copy(order="C")
