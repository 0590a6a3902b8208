"""The estimators under scikit-learn's own checks and tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import catlens
from catlens import BestSubsetRegressor, EquationAverageRegressor, ExtraTreesRegressor, estimators

KINDS = [BestSubsetRegressor, EquationAverageRegressor, ExtraTreesRegressor]
ALL = [
    kind
    for kind in vars(estimators).values()
    if getattr(kind, "__module__", "") == estimators.__name__ and kind.__name__[0] != "_"
]
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(150, 12)).astype(np.float32).astype(np.float64)
Y = 2 * X[:, 1] - X[:, 4] + 0.2 * RANDOM.normal(size=150)


@parametrize_with_checks([kind() for kind in ALL])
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


@pytest.mark.parametrize("kind", ALL)
def test_the_defaults_are_those_of_fit(kind):
    """Without their parameters, models take the defaults of `--set`."""
    y = Y > 0 if is_classifier(kind()) else Y
    unset = dict.fromkeys(kind().get_params().keys() - {"random_state"})
    bare = kind() if kind in KINDS[:2] else kind(**unset)
    own, theirs = (pickle.loads(pickle.dumps(it.fit(X, y))).model_ for it in (kind(), bare))
    assert list(own.predict(X + 0.1, 1)) == list(theirs.predict(X + 0.1, 1))
    assert getattr(catlens, kind.__name__) is kind


def test_a_threshold_names_its_cuts_and_calls_its_sides():
    frame = pd.DataFrame(X).add_prefix("d")
    y = np.where((frame.d2 > 0) & (frame.d7 <= 0.5), "yes", "no")
    model = catlens.ThresholdClassifier(2).fit(frame, y)
    assert [cut[:2] for cut in model.cuts_] == [("d2", ">"), ("d7", "<=")]
    assert list(model.predict(frame)) == list(y)


def test_a_gaussian_process_doubts_far_rows_more():
    model = catlens.GaussianProcessRegressor().fit(X, Y)
    near, far = (model.predict(x, return_std=True)[1] for x in (X, X + 10))
    assert near.max() < far.min()


def test_fit_reads_booleans_as_classes():
    frame = pd.DataFrame(X).add_prefix("d").assign(works=X[:, 3] > 0)
    result = catlens.fit(frame, target="works", model="threshold")
    predicted = result.predict(frame)
    assert list(predicted.prediction > 0.5) == list(frame.works)
    assert predicted["class"].nunique() == 2


@pytest.mark.parametrize(("kind", "model"), [(KINDS[0], "linear"), (KINDS[1], "linear-average")])
def test_the_equations_are_those_of_fit(kind, model):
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


def test_groups_may_be_a_single_column():
    random = np.random.default_rng(0)
    x, y, groups = random.normal(size=(30, 3)), random.normal(size=30), np.arange(30) // 5
    flat, column = (catlens.RidgeRegressor().fit(x, y, it) for it in (groups, groups[:, None]))
    assert flat.terms_ == column.terms_
