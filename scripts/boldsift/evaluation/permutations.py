"""The whole nested procedure on shuffled labels, folds included, since those follow the labels."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from boldsift.arrays import Array
from boldsift.evaluation.folds import Folds, Included, among, make_folds
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.shuffling import shuffled
from boldsift.evaluation.targets import Target
from boldsift.progress import progress
from boldsift.settings.fitting import Design, Permute
from boldsift.storage import Record, read_tsv

TIE = 1e-9  # metrics pass through text with ten digits


def statistics(loop: Loop) -> Record:
    """The measures that metrics.tsv would give."""
    target = loop.folds.target
    merits = target.merits(*loop.answers(loop.run()), loop.folds.labels)
    return {name: merits[name].mean() for name in target.null_measures}


def permuted_folds(included: Included, design: Design, number: int) -> Folds:
    people = shuffled(among(included, design.contrast), [design.contrast.seed, number])
    return make_folds(included, Design(replace(design.contrast, people=people), design.cv))


def permute(loop: Loop, included: Included, settings: Permute) -> list[Record]:
    """One block. A permutation depends on its number alone, and one method serves them all."""
    # Leaving out a person or a site gives the same training sets whatever the labels.
    recurring = {key: loop.fitted.get(key, {}) for key in loop.training_keys()}
    rows = []
    for number in progress(range(settings.first, settings.last + 1), "permutations"):
        folds = permuted_folds(included, settings.design, number)
        measured = statistics(replace(loop, folds=folds, fitted=dict(recurring)))
        rows.append({"method": settings.search.method, "permutation": number} | measured)
    return rows


def p_value(observed: float, null: Array | list[float]) -> float:
    return (1 + int((np.asarray(null) >= observed - TIE).sum())) / (1 + len(null))


def add_p_values(
    target: Target, metrics: list[Record], blocks: list[Path], count: int
) -> list[Record]:
    """Test each method's headline against its first `count` permutations, and return those."""
    rows = [row for path in blocks for row in read_tsv(path, [target.headline])]
    rows = [row for row in rows if int(row["permutation"]) <= count]
    for measured in metrics if count else []:
        null = [row[target.headline] for row in rows if row["method"] == measured["method"]]
        measured["permutation_p"] = p_value(measured[target.headline], null)
    return rows
