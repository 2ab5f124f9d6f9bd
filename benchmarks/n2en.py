"""N2EN over the 8 x 8 grid on real edges, against warm-started scikit-learn."""

from harness import abide_series, report, timed  # isort: skip

import itertools

import numpy as np

import yardsticks
from boldsift.solvers import n2en

PAIRS = list(itertools.product(yardsticks.GRID, yardsticks.GRID))


def compare(name: str, series: list[np.ndarray]) -> None:
    upper = np.triu_indices(series[0].shape[1], 1)
    with np.errstate(invalid="ignore"):
        X = np.nan_to_num([np.corrcoef(each.T)[upper] for each in series])
    y = np.where(np.arange(len(X)) < len(X) // 2, 1.0, -1.0)
    X, y = X - X.mean(0), y - y.mean()
    n2en.solve(X, y, PAIRS[-1:])  # loads the compiled code
    yardsticks.n2en_sklearn(X, y, PAIRS[-1:])  # and this loads scikit-learn
    ours, solution = timed(lambda: n2en.solve(X, y, PAIRS), 5)
    theirs, weights = timed(lambda: yardsticks.n2en_sklearn(X, y, PAIRS))
    excess = max(
        yardsticks.n2en_objective(X, y, a, *pair) / yardsticks.n2en_objective(X, y, b, *pair) - 1
        for a, b, pair in zip(solution.weights, weights, PAIRS)
    )
    note = f"Our objective is at most {excess:.0e} above; {solution.iterations.mean():.1f} steps."
    report(f"{name}, {X.shape[0]} subjects by {X.shape[1]} edges", ours, theirs, note)


if __name__ == "__main__":
    michigan = abide_series("aal_filtered")
    compare("Michigan, band-passed", michigan[32:77])
    compare("Michigan, band-passed", michigan)
    for site in ("UCLA", "USM", "NYU"):
        unfiltered = abide_series("ho_unfiltered", f"{site}*")
        if len(unfiltered) > 45:
            compare(f"{site}, unfiltered", unfiltered[:: len(unfiltered) // 45][:45])
        compare(f"{site}, unfiltered", unfiltered)
