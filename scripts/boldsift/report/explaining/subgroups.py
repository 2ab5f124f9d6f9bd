"""The first method's results by sex, age, motion and site."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boldsift.arrays import Array
from boldsift.evaluation.metrics import read_outcomes
from boldsift.report.estimates import Estimate
from boldsift.report.figures import GREY, FigureSet, guide
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.storage import Record

ORDER = ("sex", "age", "motion", "site")
PEOPLE_FOR_THIRDS = 150
LEFT_TO_METRICS = ("accuracy", "ppv", "npv")  # they follow a subgroup's mix of groups


@dataclass(frozen=True)
class Subgroup:
    name: str
    people: int
    measured: Record  # as a row of metrics.tsv


def parts_of(column: pd.Series) -> dict[str, Array]:
    """A mask for each category, or for each half or third of a measure. Missing is in none."""
    if not pd.api.types.is_numeric_dtype(column):
        return {level: (column == level).to_numpy() for level in sorted(set(column.dropna()))}
    values = column.to_numpy()
    known = np.isfinite(values)
    if not known.any():
        return {}
    count = 3 if known.sum() >= PEOPLE_FOR_THIRDS else 2
    parts = np.searchsorted(np.quantile(values[known], np.arange(1, count) / count), values)
    masks = [known & (parts == part) for part in np.unique(parts[known])]
    return {f"{values[mask].min():.3g} to {values[mask].max():.3g}": mask for mask in masks}


def subgroups(results: Results) -> list[Subgroup]:
    """Everyone, and then the parts of each covariate that has several."""
    folds, answers = results.folds, results.predictions
    answers = answers[answers["method"] == results.first]
    masks = {"Everyone": np.ones(len(folds.ids), bool)}
    for covariate in (name for name in ORDER if name in results.covariates):
        if len(parts := parts_of(results.covariates[covariate])) > 1:
            masks |= {f"{covariate.capitalize()}: {name}": mask for name, mask in parts.items()}
    if len(masks) == 1:
        return []
    found = []
    for name, mask in masks.items():
        rows = answers[answers["id"].isin(folds.ids[mask])].to_dict("records")
        repeats = read_outcomes(rows, folds)[results.first]
        found.append(Subgroup(name, repeats[0].people(), folds.target.summary(repeats)))
    return found


def _caption(results: Results) -> str:
    return (
        f"The held-out answers of {results.labels[results.first]}, measured within each subgroup, "
        "with 95% intervals. No model is fitted again. Small subgroups differ much by chance, and "
        "n/a marks one that lacks a group."
    )


def tabulate(results: Results, tables: TableSet) -> None:
    measures = results.target.measures
    rows = [
        {"Subgroup": each.name, "People": each.people}
        | {
            title: Estimate.of(each.measured, measure).text
            for measure, title in measures.items()
            if measure not in LEFT_TO_METRICS
        }
        for each in subgroups(results)
    ]
    tables.add("subgroups", "By subgroup", _caption(results), rows)


def draw(results: Results, figures: FigureSet) -> None:
    if not (found := subgroups(results)):
        return
    target, colour = results.target, figures.colour(results.first)
    measured = pd.DataFrame([each.measured for each in found])
    value, low, high = (measured[target.headline + end] for end in ("", "_low", "_high"))
    covariates = np.array([each.name.partition(":")[0] for each in found])
    rows = np.cumsum(np.r_[0, np.where(covariates[1:] == covariates[:-1], 1, 1.6)])
    figure = figures.new(0.8 + 0.17 * rows[-1], 4.8)
    axes = figure.subplots()
    guide(axes, target.chance)
    axes.axvline(value[0], color=colour, linewidth=0.6, alpha=0.4)
    axes.hlines(rows, low, high, color=colour, linewidth=1)
    axes.plot(value, rows, "o", color=colour, markersize=3.5)
    for row in rows[value.isna()]:
        axes.text(target.chance, row, " n/a", color=GREY, va="center")
    axes.set_yticks(rows, [f"{each.name} (n = {each.people})" for each in found])
    axes.tick_params("y", length=0)
    axes.set(xlabel=target.measures[target.headline], ylim=(rows[-1] + 0.7, -0.7))
    figures.add("subgroups", "By subgroup", _caption(results), figure)
