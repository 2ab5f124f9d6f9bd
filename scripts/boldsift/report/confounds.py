"""How a target goes with age, sex, motion and site, and with how people were scanned."""

import math
import warnings
from dataclasses import dataclass

import pandas as pd
from scipy import stats

from boldsift.report.estimates import p_text
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.storage import MISSING

MOST_LEVELS = 4
ACQUISITION = {"volumes": "volumes", "runs": "runs", "tr": "repetition time"}


@dataclass(frozen=True)
class Difference:
    name: str
    described: dict[str, str]  # by the heading of the table's column
    p: float


def _covariates(results: Results) -> pd.DataFrame:
    """By id. What everyone shares of the acquisition is left out."""
    table = results.covariates.copy()
    if results.target.column and results.people["group"].nunique() > 1:
        table["group"] = results.people["group"]  # predicting a score may just tell groups apart
    for key, name in ACQUISITION.items():
        if key in results.people and results.people[key].nunique() > 1:
            table[name] = results.people[key]
    return table


def _described(values: pd.Series, everyone: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(values):
        return f"{values.mean():.3g} ± {values.std():.2g}" if values.count() > 1 else MISSING
    levels = sorted(everyone.dropna().unique())
    if len(levels) > MOST_LEVELS:
        return f"{values.nunique()} of {len(levels)}"
    return ", ".join(f"{level}: {(values == level).sum()}" for level in levels)


def association(first: pd.Series, second: pd.Series) -> float:
    """The p-value of the test that suits two columns of numbers or categories."""
    known = first.notna() & second.notna()
    first, second = first[known], second[known]
    if min(first.nunique(), second.nunique()) < 2:
        return math.nan
    numbers = [each for each in (first, second) if pd.api.types.is_numeric_dtype(each)]
    if len(numbers) == 2:
        return stats.pearsonr(first, second).pvalue
    if not numbers:
        return stats.chi2_contingency(pd.crosstab(first, second), correction=False).pvalue
    categories = second if numbers[0] is first else first
    samples = [sample for _, sample in numbers[0].groupby(categories)]
    if len(samples) > 2:
        return stats.kruskal(*samples).pvalue
    with warnings.catch_warnings(action="ignore"):  # of a group whose values are all alike
        return stats.ttest_ind(*samples, equal_var=False).pvalue


def differences(results: Results) -> list[Difference]:
    target, labels = results.target, results.folds.labels
    predicted = pd.Series(target.shown(labels), results.people.index)
    members = {
        f"In {group}" if group else "In everyone": mask
        for group, mask in target.members(labels).items()
    }
    return [
        Difference(
            name,
            {heading: _described(values[mask], values) for heading, mask in members.items()},
            association(values, predicted),
        )
        for name, values in _covariates(results).items()
    ]


def table(results: Results, tables: TableSet) -> None:
    rows = [
        {"Covariate": each.name.capitalize(), **each.described, "p": p_text(each.p)}
        for each in differences(results)
    ]
    if results.target.column:
        caption = (
            f"Whether {results.target.column} goes with a covariate: Pearson's test for numbers, "
            "Welch's for two categories, and Kruskal and Wallis's for more."
        )
    else:
        test = "Welch's" if len(results.target.groups) == 2 else "Kruskal and Wallis's"
        caption = (
            f"How the groups differ besides their diagnosis: {test} test for numbers, and the "
            "chi-squared test for counts. Where groups are well matched, covariates alone can "
            "score far below chance: any difference in a training set is then the opposite of the "
            "one in its held-out people."
        )
    caption += " Numbers are mean ± standard deviation, and motion is mean framewise displacement."
    tables.add("confounds", "Confounds", caption, rows)
