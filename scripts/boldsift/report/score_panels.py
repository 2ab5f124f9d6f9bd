"""Features against clinical scores, as scatter plots."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from boldsift.evaluation.statistics import holm
from boldsift.report.adjusting import adjustment_note
from boldsift.report.estimates import p_words
from boldsift.report.figures import COLOURS, FigureSet
from boldsift.report.results import Results

FEWEST_SCORES = 5
COLUMNS = 4


def _by_person(results: Results, values: pd.Series) -> pd.Series:
    """One value for each brain among those whose scores are compared."""
    folds = results.folds
    is_compared = next(iter(folds.target.members(folds.labels).values()))
    of_rows = values.reindex(folds.ids[is_compared]).astype(float)
    return of_rows.groupby(folds.same_brain[is_compared]).mean().dropna()


def score_panels(
    results: Results, figures: FigureSet, features: dict[str, pd.Series]
) -> tuple[Figure, str] | None:
    """Each feature, by id and under its axis label, against each score; and a caption's end."""
    target = results.folds.target
    known = {
        name: _by_person(results, pd.Series(values))
        for name, values in results.settings.scores.items()
        if name != target.column
    }
    scores = {
        name: values
        for name, values in known.items()
        if len(values) >= FEWEST_SCORES and values.nunique() > 1
    }
    if not scores or not features:
        return None
    pairs = [(name, label) for name in scores for label in features]
    figure, panels = figures.panels(len(pairs), min(COLUMNS, len(features)), 1.9, 1.7)
    found = []
    for axes, (name, label) in zip(panels, pairs):
        y = scores[name].to_numpy()
        x = _by_person(results, features[label])[scores[name].index].to_numpy()
        axes.plot(x, y, "o", color=COLOURS[0], markersize=3, alpha=0.7, markeredgewidth=0)
        slope, intercept, r, p, _ = stats.linregress(x, y) if np.ptp(x) else (0, y.mean(), 0, 1, 0)
        ends = np.array([x.min(), x.max()])
        axes.plot(ends, intercept + slope * ends, color=COLOURS[1])
        axes.set_xlabel(label, size=7)
        axes.set_ylabel(name)
        axes.locator_params(nbins=3)
        found.append((r, p))
    for axes, (r, _), p in zip(panels, found, holm(np.array([p for _, p in found]))):
        axes.set_title(f"r = {r:z.2f}, {p_words(p)}", size=8)
    caption = f"Pearson's r; p is Holm-corrected for {len(pairs)} tests."
    if not target.column:
        caption = (
            f"Within {target.groups[0]} alone, so that the difference between the groups cannot "
            f"make a correlation. {caption}"
        )
    if skipped := [name for name in known if name not in scores]:
        caption += f" Too few values to draw: {', '.join(skipped)}."
    return figure, caption + adjustment_note(results)
