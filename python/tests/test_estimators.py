"""The estimators under scikit-learn's own checks and tools."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import catlens
from catlens import BestSubsetRegressor, EquationAverageRegressor, ExtraTreesRegressor

KINDS = [BestSubsetRegressor, EquationAverageRegressor, ExtraTreesRegressor]
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(150, 12)).astype(np.float32).astype(np.float64)
Y = 2 * X[:, 1] - X[:, 4] + 0.2 * RANDOM.normal(size=150)


@parametrize_with_checks([kind() for kind in KINDS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline_finds_the_two_terms():
    pipeline = make_pipeline(StandardScaler(), BestSubsetRegressor())
    search = GridSearchCV(pipeline, {"bestsubsetregressor__terms": np.array([1, 2])}, n_jobs=2).fit(
        X, Y
    )
    assert list(search.best_estimator_[-1].terms_) == ["x1", "x4"]
    assert search.predict(X) == pytest.approx(
        LinearRegression().fit(X[:, [1, 4]], Y).predict(X[:, [1, 4]])
    )


@pytest.mark.parametrize(("kind", "model"), [(KINDS[0], "linear"), (KINDS[1], "linear-average")])
def test_the_defaults_are_those_of_fit(kind, model):
    frame = pd.DataFrame(X[:25]).add_prefix("d")
    result = catlens.fit(frame, target=Y[:25], model=model)
    assert list(kind().fit(frame, Y[:25]).predict(frame)) == list(result.predict(frame).prediction)


def test_trees_credit_the_planted_columns_whatever_the_threads():
    one, two = (ExtraTreesRegressor(n_jobs=jobs).fit(X, Y) for jobs in (1, 2))
    assert list(np.argsort(-one.feature_importances_)[:2]) == [1, 4]
    assert list(one.predict(X + 0.1)) == list(two.predict(X + 0.1))


@pytest.mark.parametrize("kind", KINDS)
def test_layout_and_precision_change_nothing(kind):
    expected = kind().fit(X, Y).predict(X)
    unaligned = np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)
    strided = np.repeat(X, 2, axis=1)[:, ::2]
    for same in (
        np.asfortranarray(X),
        strided,
        unaligned,
        X.astype(np.float32),
        X.astype(object),
        X.tolist(),
    ):
        assert list(kind().fit(same, np.repeat(Y, 2)[::2]).predict(same)) == list(expected)


@pytest.mark.parametrize(
    ("estimator", "x", "y", "message"),
    [
        (ExtraTreesRegressor(), np.where(X == X[7, 3], np.nan, X), Y, r"X\[7, 3\] is NaN"),
        (ExtraTreesRegressor(), X, Y[:9], "X has 150 rows, but y has 9"),
        (ExtraTreesRegressor(), X[0], Y, "Expected 2D array"),
        (ExtraTreesRegressor(), np.full((150, 2), "a", dtype=object), Y, "could not convert"),
        (ExtraTreesRegressor(0), X, Y, "`trees` is 0"),
        (ExtraTreesRegressor("many"), X, Y, "`trees` has an unusable value"),
        (ExtraTreesRegressor(n_jobs=0), X, Y, "`n_jobs` is 0"),
        (BestSubsetRegressor(search="all"), X, Y, "`search`: unknown variant `all`"),
        (BestSubsetRegressor(force=[12]), X, Y, "column 12, but X has 12"),
    ],
)
def test_bad_input_names_its_cause(estimator, x, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(x, y)
