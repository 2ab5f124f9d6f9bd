"""What each band's own classifier did, and the biomarkers of each band."""

import numpy as np
import pandas as pd

from boldsift.evaluation.metrics import read_outcomes
from boldsift.evaluation.outcome import Outcome
from boldsift.report.results import Results, read_table
from boldsift.signals.patches import OUTSIDE


def by_band(results: Results, method: str) -> dict[str, list[Outcome]]:
    """Each band's repeats, as if it had voted alone."""
    votes = read_table(results.files.method(method).votes)
    predicted = np.where(votes.score > 0, results.positive, results.negative)
    rows = votes.assign(method=votes.voter, predicted=predicted).to_dict("records")
    return read_outcomes(rows, results.folds)


def ties(results: Results, method: str) -> tuple[float, float]:
    """The number of tied votes, and the accuracy if a tie is an error; means over the repeats."""
    bands = by_band(results, method).values()
    votes = np.array([[each.predicted for each in repeats] for repeats in bands])
    tied = 2 * votes.sum(0) == len(votes)
    correct = np.array([each.correct for each in results.outcomes[method]])
    return tied.sum(1).mean(), (correct & ~tied).mean()


def top_regions(selected: pd.DataFrame, count: int) -> pd.DataFrame:
    """Per band, the regions that were selected most often, by their `total` weight.

    That is the paper's rule. `selected` has the strongest features first, and each region is given
    by the row of its strongest.
    """
    named = selected[selected.region != OUTSIDE]
    of_region = named.groupby(["task", "region"])
    regions = named.assign(
        total=of_region.cumulative_weight.transform("sum"),
        frequency=of_region.selected.transform("sum").round(6),
    ).drop_duplicates(["task", "region"])
    top = regions.sort_values(["frequency", "total"], ascending=False).groupby("task").head(count)
    return top.sort_values("total", ascending=False, kind="stable")


def regions_by_band(results: Results) -> dict[str, pd.DataFrame]:
    """Those of the paper's first method."""
    method = results.paper.methods[0]
    top = top_regions(results.selected_features(method), results.settings.top_n)
    return {band: top[top.task == band] for band in results.features(method, "tasks")[""].tolist()}
