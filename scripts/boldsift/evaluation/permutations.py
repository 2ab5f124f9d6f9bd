"""The whole nested procedure on shuffled labels, and the p-values that follow."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.shuffling import Shuffler
from boldsift.evaluation.targets import Target
from boldsift.progress import progress
from boldsift.settings.fitting import Metrics, Permute
from boldsift.storage import Record

TIE = 1e-9  # metrics pass through text with ten digits
ENOUGH_HITS = 20  # so many permutations as good as the true labels make chance clear
BATCH, BATCH_IF_STOPPING = 250, 25


def null_measures(folds: Folds, votes: Array) -> Record:
    """As metrics.tsv would give them."""
    target = folds.target
    merits = target.merits(*target.tally(votes), folds.labels)
    return {name: merits[name].mean() for name in target.null_measures}


def _null(loop: Loop, shuffler: Shuffler, numbers: range, batch: int) -> Iterator[Record]:
    for start in range(0, len(numbers), batch):
        labellings = list(map(shuffler.shuffled, numbers[start : start + batch]))
        for folds, votes in zip(labellings, loop.votes_for(labellings)):
            yield null_measures(folds, votes)


def permute(loop: Loop, settings: Permute, observed: float = np.inf) -> list[Record]:
    """One block. Told what the true labels gave, it stops early by Besag and Clifford's rule."""
    loop = replace(loop, folds=loop.folds.without_final())
    shuffler = Shuffler.of(loop.folds, [settings.seed])
    numbers = range(settings.first, settings.last + 1)
    if set(replace(loop, folds=shuffler.shuffled(1)).training_keys) != set(loop.training_keys):
        numbers = numbers[: settings.most_if_refitted]
    null = _null(loop, shuffler, numbers, BATCH_IF_STOPPING if settings.stops_early else BATCH)
    rows, hits = [], 0
    for number, measured in zip(progress(numbers, "permutations"), null):
        rows.append({"method": settings.search.method, "permutation": number} | measured)
        hits += measured[loop.folds.target.headline] >= observed - TIE
        if hits == ENOUGH_HITS:
            break
    return rows


def p_value(observed: float, null: Array | list[float]) -> float:
    return (1 + int((np.asarray(null) >= observed - TIE).sum())) / (1 + len(null))


def against_chance(
    target: Target, metrics: list[Record], null: list[Record], settings: Metrics
) -> list[Record]:
    """Each method's columns of metrics.tsv.

    Where all the methods that were tried share their permutations, the correction sets each against
    the best of them in every permutation. Otherwise it is Bonferroni's.
    """
    values: dict[str, list[float]] = {row["method"]: [] for row in metrics}
    for row in null:
        values[row["method"]].append(row[target.headline])
    tried = [values[name] for name in settings.tried]
    best = np.max(tried, 0) if tried[0] and len(set(map(len, tried))) == 1 else None
    columns = []
    for row in metrics:
        observed, of_method = row[target.headline], values[row["method"]]
        p = corrected = p_value(observed, of_method) if of_method else None
        if row["method"] not in settings.tried:
            corrected = None
        elif best is not None:
            corrected = p_value(observed, best)
        elif p:
            corrected = min(1, p * len(settings.tried))
        columns.append(
            {
                "permutations": len(of_method),
                "permutation_p": p,
                "permutation_p_corrected": corrected,
            }
        )
    return columns
