"""catlens against scikit-learn and statsmodels, on the same rows and folds."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

SUZUKI = "ni-suzuki-threshold/Multi-Threshold Analysis Data.xlsx#Suzuki Yields and Parameters"
R5 = ["--extract=Reaction_ID={reaction}_{ligand}", "--where=reaction = R5"]


@pytest.mark.parametrize(
    ("table", "target", "flags"),
    [
        ("relay-heck/relayHeckAllData.xlsx#real", "ee", []),
        (SUZUKI, "Suzuki Reaction Adjusted Yield", R5),
    ],
)
def test_extra_trees_on_twenty_sets_of_folds(fit, tables, tmp_path, table, target, flags):
    sheet = pd.read_excel(*str(tables / table).split("#"))
    flags = [*flags, f"--target={target}", "--model=extra-trees", "--folds=5"]
    ours, theirs = [], []
    for seed in range(20):
        summary = fit(tables / table, *flags, f"--seed={seed}")
        training = pd.read_csv(tmp_path / "out/training.csv")
        rows = sheet.iloc[training["row"] - 2]
        trees = ExtraTreesRegressor(100, max_features=1 / 3, random_state=seed)
        x, y = rows[summary["descriptors"]], rows[target]
        predictions = cross_val_predict(trees, x, y, cv=PredefinedSplit(training["fold"]))
        ours.append(summary["models"]["extra-trees"]["rmse"])
        theirs.append(np.sqrt(np.mean((predictions - y) ** 2)))
    print(f"RMSE {np.mean(ours):.3f} against scikit-learn's {np.mean(theirs):.3f}")
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.02)


@pytest.fixture
def table(tmp_path):
    """Forty rows that depend on a, b and weakly on c, two of them far off; and their z-scores."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(3, 2, (40, 6)), columns=list("abcdef"))
    z = (frame - frame.mean()) / frame.std(ddof=0)
    frame["y"] = 2 * frame.a - frame.b + 0.5 * frame.c + random.normal(size=40)
    frame.loc[[3, 17], "y"] += [9, -6]
    frame["w"] = random.uniform(0.2, 3, 40)
    frame.to_csv(tmp_path / "t.csv", index=False)
    return frame, z


@pytest.fixture
def equation(fit, table, tmp_path):
    """Returns the summary's equation, its coefficients and the training rows."""

    def run(*flags):
        found = fit(tmp_path / "t.csv", "--target=y", "--model=linear", *flags)["equation"]
        coefficients = [found["intercept"], *found["terms"].values()]
        return found, coefficients, pd.read_csv(tmp_path / "out/training.csv")

    return run


def test_least_squares_and_its_diagnostics(equation, table):
    frame, z = table
    found, coefficients, rows = equation("--use=a,b,c", "--terms=3")
    peer = sm.OLS(frame.y, sm.add_constant(z[["a", "b", "c"]])).fit()
    assert coefficients == pytest.approx(list(peer.params))
    assert [term["standard_error"] for term in found["details"]] == pytest.approx(
        list(peer.bse[1:])
    )
    assert list(rows.leverage) == pytest.approx(list(peer.get_influence().hat_matrix_diag))
    assert list(rows.outlier_p) == pytest.approx(list(peer.outlier_test()["bonf(p)"]))


def test_weighted_and_robust_fits(equation, table):
    frame, z = table
    x = sm.add_constant(z[["a", "b", "c"]])
    found, coefficients, _ = equation("--use=a,b,c", "--terms=3", "--weight=w")
    peer = sm.WLS(frame.y, x, frame.w).fit()
    assert [found["r2"], *coefficients] == pytest.approx([peer.rsquared, *peer.params])

    _, coefficients, _ = equation("--use=a,b,c", "--terms=3", "--robust")
    peer = sm.RLM(frame.y, x, sm.robust.norms.TukeyBiweight()).fit(conv="coefs", maxiter=200)
    assert coefficients == pytest.approx(list(peer.params), rel=1e-5)


def test_stepwise_searches_follow_their_t_tests(equation, table):
    frame, z = table

    def p_values(terms):
        return sm.OLS(frame.y, sm.add_constant(z[terms])).fit().pvalues[terms]

    backward = list(z)
    while (p := p_values(backward)).max() > 0.05:
        backward.remove(p.idxmax())
    forward = []
    while True:
        p = pd.Series({new: p_values([*forward, new])[new] for new in z if new not in forward})
        if p.min() >= 0.05:
            break
        forward.append(p.idxmin())
    for search, expected in [("backward", backward), ("forward", forward)]:
        found, _, _ = equation("--ignore=w", "--max-terms=6", f"--search={search}")
        assert list(found["terms"]) == sorted(expected)


def test_principal_components(equation, table):
    _, _, rows = equation("--ignore=w")
    scores = PCA(2).fit_transform(table[1])
    assert np.abs(rows[["pc1", "pc2"]].to_numpy()) == pytest.approx(np.abs(scores))
