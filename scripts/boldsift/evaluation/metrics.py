"""metrics.tsv, from predictions.tsv. Repeats are averaged and never pooled."""

import math
from dataclasses import replace

import numpy as np

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.outcome import Outcome
from boldsift.evaluation.statistics import Z_95, holm, normal_p
from boldsift.evaluation.targets import Target
from boldsift.storage import Record

SIGNIFICANT = 0.05


def outcome_of(target: Target, rows: list[Record]) -> Outcome:
    """From rows of predictions.tsv, in their order."""
    return target.outcome({name: np.array([row[name] for row in rows]) for name in rows[0]})


def read_outcomes(predictions: list[Record], folds: Folds) -> dict[str, list[Outcome]]:
    """Each method's repeats."""
    rows: dict[str, dict[object, list[Record]]] = {}
    for row in predictions:
        rows.setdefault(row["method"], {}).setdefault(row["repeat"], []).append(row)
    place = {id_: at for at, id_ in enumerate(folds.ids)}

    def outcome(repeat: list[Record]) -> Outcome:
        ordered = sorted(repeat, key=lambda row: row["id"])
        places = [place[row["id"]] for row in ordered]
        found = outcome_of(folds.target, ordered)
        return replace(found, person=folds.person[places], same_brain=folds.same_brain[places])

    return {method: list(map(outcome, repeats.values())) for method, repeats in rows.items()}


def headline_of(target: Target, repeats: list[Outcome]) -> float:
    return float(np.mean([target.statistic(each.score, each.labels) for each in repeats]))


def compare_methods(target: Target, first: list[Outcome], other: list[Outcome]) -> Record:
    """Tests of the other method's repeats against the first's. The difference is other less first.

    A result below chance is bad luck or a biased split, and beating it shows nothing. So the
    p-value counts such a result as chance.
    """
    pairs, name = list(zip(first, other)), target.headline
    values = np.array([headline_of(target, first), headline_of(target, other)])
    variance = np.mean([target.difference_variance(*pair) for pair in pairs])
    difference, error = values[1] - values[0], math.sqrt(target.design_effect * variance)
    widest = 2 * (1 - target.chance)
    of_errors = [target.compare_errors(*pair) for pair in pairs]
    return {test: np.median([each[test] for each in of_errors]) for test in target.error_tests} | {
        f"{name}_difference": difference,
        f"{name}_difference_low": max(-widest, difference - Z_95 * error),
        f"{name}_difference_high": min(widest, difference + Z_95 * error),
        f"{name}_p": normal_p(np.ptp(np.maximum(values, target.chance)), error),
    }


def _verdict(target: Target, row: Record, first: Record) -> str:
    """What may be claimed of a method against the first."""
    name = target.headline
    if min(row[name], first[name]) < target.chance:
        return "below chance"
    if row[f"{name}_p_holm"] >= SIGNIFICANT:
        return "unclear"
    return "higher" if row[f"{name}_difference"] > 0 else "lower"


def summarise(target: Target, results: dict[str, list[Outcome]]) -> list[Record]:
    """A row per method. Tests are against the first."""
    first, rows = next(iter(results.values())), []
    verdict = f"{target.headline}_verdict"
    for method, repeats in results.items():
        row = {"method": method, "n": repeats[0].people()} | target.summary(repeats)
        row |= dict.fromkeys([*target.paired_tests, verdict], math.nan)
        rows.append(row if repeats is first else row | compare_methods(target, first, repeats))
    others = rows[1:]
    for test in (*target.error_tests, f"{target.headline}_p"):
        for row, adjusted in zip(others, holm(np.array([row[test] for row in others]))):
            row[f"{test}_holm"] = adjusted
    for row in others:
        row[verdict] = _verdict(target, row, rows[0])
    return rows


def by_repeat(target: Target, results: dict[str, list[Outcome]]) -> list[Record]:
    """A row per method and repeat."""
    first, rows = next(iter(results.values())), []
    for method, repeats in results.items():
        for at, outcome in enumerate(repeats):
            row = {"method": method, "repeat": at + 1, "n": outcome.people()}
            row |= target.summary([outcome]) | dict.fromkeys(target.error_tests, math.nan)
            rows.append(
                row if repeats is first else row | target.compare_errors(first[at], outcome)
            )
    return rows


def by_site(predictions: list[Record], folds: Folds, sites: dict[str, str]) -> list[Record]:
    """A row per method and site."""
    rows: dict[str, list[Record]] = {}
    for row in predictions:
        rows.setdefault(sites.get(row["id"], ""), []).append(row)
    target = folds.target
    return [
        {"method": method, "site": site} | target.counts(repeats[0]) | target.summary(repeats)
        for site in sorted(rows.keys() - {""})
        for method, repeats in read_outcomes(rows[site], folds).items()
    ]
