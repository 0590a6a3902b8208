"""Time scikit-learn's extra trees on a CSV table whose last column is the target.

Prints the best seconds to fit and predict all rows, then the RMSE when every fifth row is held
out, averaged over the repeats. Usage: python extra_trees.py TABLE.csv REPEATS
"""

import sys
import time

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor


def main(path: str, repeats: int) -> None:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    x, y = table[:, :-1], table[:, -1]
    held_out = np.arange(len(y)) % 5 == 0
    seconds, errors = [], []
    for seed in range(repeats):
        trees = ExtraTreesRegressor(100, max_features=1 / 3, random_state=seed)
        start = time.perf_counter()
        trees.fit(x, y).predict(x)
        seconds.append(time.perf_counter() - start)
        predictions = trees.fit(x[~held_out], y[~held_out]).predict(x[held_out])
        errors.append(np.sqrt(np.mean((predictions - y[held_out]) ** 2)))
    print(min(seconds), np.mean(errors))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
