"""metrics.tsv, from predictions.tsv. Repeats are averaged and never pooled."""

import math
from dataclasses import dataclass

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.scoring import auc, auc_sets, balanced_accuracy
from boldsift.evaluation.statistics import DESIGN_EFFECT, auc_people, holm, interval, mcnemar
from boldsift.storage import Record

MEASURES = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "ppv", "npv", "auc")


@dataclass(frozen=True)
class Outcome:
    """One method in one repeat, with people in the order of their ids."""

    positive: Array
    predicted: Array
    score: Array
    fold: Array

    @property
    def correct(self) -> Array:
        return self.positive == self.predicted


def outcomes(predictions: list[Record], positive_group: str) -> dict[str, list[Outcome]]:
    """Each method's repeats."""
    rows: dict[str, dict[object, list[Record]]] = {}
    for row in predictions:
        rows.setdefault(row["method"], {}).setdefault(row["repeat"], []).append(row)

    def outcome(own: list[Record]) -> Outcome:
        own = sorted(own, key=lambda row: row["id"])
        group, predicted, score, fold = (
            np.array([row[key] for row in own]) for key in ("group", "predicted", "score", "fold")
        )
        return Outcome(group == positive_group, predicted == positive_group, score, fold)

    return {method: list(map(outcome, repeats.values())) for method, repeats in rows.items()}


def measure(outcome: Outcome, pooled: bool) -> dict[str, tuple[float, float]]:
    """Each measure's value, and the number of people whose evidence it rests on."""
    positive, predicted = outcome.positive, outcome.predicted
    positives, negatives = int(positive.sum()), int((~positive).sum())

    def share_correct(among: Array) -> tuple[float, float]:
        return (outcome.correct[among].mean() if among.any() else math.nan), among.sum()

    balanced = ranking = math.nan, 0.0
    if positives and negatives:
        sets = auc_sets(positive, outcome.fold, pooled)
        area = float(auc(outcome.score, positive, outcome.fold, pooled))
        ranking = area, auc_people(area, [positive[people] for people in sets])
        balanced = (
            float(balanced_accuracy(predicted, positive)),
            4 / (1 / positives + 1 / negatives),
        )
    return {
        "accuracy": (outcome.correct.mean(), len(positive)),
        "balanced_accuracy": balanced,
        "sensitivity": share_correct(positive),
        "specificity": share_correct(~positive),
        "ppv": share_correct(predicted),
        "npv": share_correct(~predicted),
        "auc": ranking,
    }


def with_intervals(
    repeats: list[dict[str, tuple[float, float]]], design_effect: float = DESIGN_EFFECT
) -> Record:
    """The mean over repeats. More repeats bring no new people, so the interval keeps its width."""
    columns: Record = {}
    for name in MEASURES:
        defined = [each[name] for each in repeats if not math.isnan(each[name][0])]
        value, people = np.mean(defined, axis=0) if defined else (math.nan, 0)
        low, high = interval(value, people, design_effect)
        columns |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return columns


def summarise(results: dict[str, list[Outcome]], pooled: bool) -> tuple[list[Record], list[Record]]:
    """A row per method, and a row per method and repeat. Tests are against the first method."""
    reference = next(iter(results.values()))
    overall, by_repeat = [], []
    for method, repeats in results.items():
        measured = [measure(outcome, pooled) for outcome in repeats]
        p_values = [
            math.nan if own is first else mcnemar(first.correct, own.correct)
            for first, own in zip(reference, repeats)
        ]
        size = len(repeats[0].positive)
        overall.append(
            {"method": method, "n": size, **with_intervals(measured)}
            | {
                "mcnemar_p": np.median(p_values),
                "mcnemar_p_holm": math.nan,
                "permutation_p": math.nan,
            }
        )
        by_repeat += [
            {
                "method": method,
                "repeat": number,
                "n": size,
                **with_intervals([each]),
                "mcnemar_p": p,
            }
            for number, (each, p) in enumerate(zip(measured, p_values), 1)
        ]
    for row, adjusted in zip(
        overall[1:], holm(np.array([row["mcnemar_p"] for row in overall[1:]]))
    ):
        row["mcnemar_p_holm"] = adjusted
    return overall, by_repeat


def by_site(predictions: list[Record], positive_group: str, sites: dict[str, str]) -> list[Record]:
    """A row per method and site. A site's AUC is pooled over the folds that hold its people."""
    rows: dict[str, list[Record]] = {}
    for row in predictions:
        rows.setdefault(sites.get(row["id"], ""), []).append(row)
    return [
        {"method": method, "site": site, "n": len(repeats[0].positive)}
        | {"n_positive": repeats[0].positive.sum()}
        | with_intervals([measure(each, True) for each in repeats])
        for site in sorted(rows.keys() - {""})
        for method, repeats in outcomes(rows[site], positive_group).items()
    ]
