"""What each band's own classifier did, and the biomarkers of each band."""

import numpy as np

from boldsift.evaluation.metrics import Outcome, outcomes
from boldsift.report.results import Results
from boldsift.signals.patches import OUTSIDE
from boldsift.storage import Record, read_tsv


def by_band(results: Results, method: str) -> dict[str, list[Outcome]]:
    """Each band's repeats, as if it had voted alone."""
    rows = read_tsv(results.files.method(method).votes, ["score"])
    for row in rows:
        row["method"] = row["voter"]
        row["predicted"] = results.positive if row["score"] > 0 else results.negative
    return outcomes(rows, results.positive)


def ties(results: Results, method: str) -> tuple[float, float]:
    """The number of tied votes, and the accuracy if a tie is an error; means over the repeats."""
    bands = np.array(
        [[each.predicted for each in own] for own in by_band(results, method).values()]
    )
    tied = 2 * bands.sum(0) == len(bands)
    correct = np.array([each.correct for each in results.outcomes[method]])
    return tied.sum(1).mean(), (correct & ~tied).mean()


def top_regions(results: Results) -> dict[str, list[Record]]:
    """Per band, the regions in which the first method selected most often, by their weight.

    That is the paper's rule. Each region is given by its strongest feature.
    """
    method = results.paper.methods[0]
    bands: dict[str, dict[str, Record]] = {band: {} for band in by_band(results, method)}
    for row in results.selected(method):
        region = bands[row["task"]].setdefault(
            row["region"], row | {"total": 0, "frequency": 0, "members": []}
        )
        region["total"] += row["cumulative_weight"]
        region["frequency"] += row["selected"]
        region["members"].append(row)
    top = {}
    for band, regions in bands.items():
        named = [row for name, row in regions.items() if name != OUTSIDE]
        named.sort(key=lambda row: (-round(row["frequency"], 6), -row["total"]))
        top[band] = sorted(named[: results.settings.top_n], key=lambda row: -row["total"])
    return top
