"""Long calls beside threads, signals, forks and notebooks."""

import multiprocessing
import signal
import threading

import joblib
import nbclient
import nbformat
import numpy as np
import pytest
from conftest import REPOSITORY

import catlens

X = np.random.default_rng(0).normal(size=(30, 200))
Y = X[:, 0] + X[:, 1]
# Days of work, so a test that starts it ends only if the call is stopped.
ENDLESS = {"terms": 9, "model": "linear", "set": {"exact-limit": 1e30}}


def summary(seed):
    return catlens.fit(X[:, :8], target=Y, seed=seed).summary


def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_call(tmp_path):
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        catlens.fit(X, target=Y, output=tmp_path / "out", threads=1, **ENDLESS)
    # This needs the one thread that the stopped call had.
    assert catlens.fit(X[:, :8], target=Y, threads=1).verdict == "predictive"
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_work_after_a_fork():
    expected = [summary(0), summary(1)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(summary, [0, 1]) == expected


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_results_come_back_from_joblib(backend):
    calls = (joblib.delayed(catlens.fit)(X[:, :8], target=Y, seed=seed) for seed in (0, 1))
    results = joblib.Parallel(2, backend=backend)(calls)
    assert [result.summary for result in results] == [summary(0), summary(1)]


def run(notebook):
    resources = {"metadata": {"path": REPOSITORY / "examples"}}
    nbclient.NotebookClient(notebook, resources=resources).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def test_the_tutorial_runs_and_shows_its_report():
    outputs = run(nbformat.read(REPOSITORY / "examples/tutorial.ipynb", 4))
    assert any("Verdict: predictive" in o.get("data", {}).get("text/html", "") for o in outputs)


def test_a_notebook_shows_progress():
    # The first line of progress ends the call.
    source = f"""
import sys, catlens, numpy
write = sys.stdout.write
def stop(text):
    write(text)
    if text.strip():
        raise KeyboardInterrupt
sys.stdout.write = stop
try:
    catlens.fit(numpy.random.rand(30, 200), target="x1", **{ENDLESS})
except KeyboardInterrupt:
    sys.stdout.write = write
"""
    outputs = run(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]))
    assert any(stage in outputs[0].text for stage in ("Reading", "Validating"))
