"""The usual shortcuts beside the honest path, on true and on shuffled labels.

Everything here but `honest` leaks on purpose, and its numbers go to audit.tsv alone.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import HELD_OUT, Folds, Included, plain_folds
from boldsift.evaluation.loading import make_loop
from boldsift.evaluation.nested import Loop
from boldsift.evaluation.scoring import Scale
from boldsift.evaluation.shuffling import Shuffler
from boldsift.evaluation.sweep import every_candidate, in_peoples_order, scaled_by_other_folds
from boldsift.parts.measurements import CohortFeatures
from boldsift.progress import progress
from boldsift.settings.fitting import AuditedMethod, Contrast, Search
from boldsift.settings.recipes import Setting
from boldsift.storage import Record


def _folds(included: Included, contrast: Contrast, count: int) -> Folds:
    """The inner folds are the other outer ones, so each pair of folds shares a training set."""
    folds = plain_folds(included, contrast, count)
    holder, outer = folds.holder(), np.arange(len(folds))[:, None]
    return replace(folds, inner=np.where(holder == outer, HELD_OUT, holder - (holder > outer)))


def _best(folds: Folds, votes: Array, people: Array) -> int:
    """The candidate whose scaled votes did best on these people."""
    target = folds.target
    return target.best(target.merits(*target.tally(votes[..., people]), folds.labels[people]))


def _honest(loop: Loop) -> tuple[Array, Array, list[Setting]]:
    """The nested votes; then the raw votes and the settings of every candidate that was tried."""
    tuning, folds = loop.tune(), loop.folds
    tried = np.flatnonzero(~np.isnan(tuning["votes"]).all((1, 2))).tolist() if tuning else [0]
    settings = [loop.settings[at] for at in tried]
    votes = every_candidate(loop, settings)
    scaled = np.empty(votes.shape[1:])
    for fold in range(len(folds)):
        choice, held_out = loop.choose(fold, [tuning]), folds.split(fold)[1]
        chosen = votes[tried.index(int(choice["candidate"]))]
        scaled[:, held_out] = Scale.from_arrays(choice).apply(chosen[:, held_out])
    return scaled, votes, settings


def _tuned_on_test(folds: Folds, votes: Array) -> Array:
    scaled = scaled_by_other_folds(folds, votes)
    return scaled[_best(folds, scaled, np.arange(len(folds.ids)))]


def _selected_on_all(loop: Loop, settings: list[Setting]) -> Array | None:
    """Only the classifier is cross-validated. A fold takes the best setting of the other folds."""
    folds, votes = loop.folds, []
    method = loop.method_on(folds.rows, folds.rows[:0])
    for setting in settings:
        if not (selection := method.select(folds.rows, folds.labels, setting)):
            return None
        by_fold = []
        for training, held_out in map(folds.split, range(len(folds))):
            model = method.train(folds.rows[training], folds.labels[training], setting, selection)
            by_fold.append(method.vote(folds.rows[held_out], setting, model))
        votes.append(in_peoples_order(folds, by_fold))
    scaled, chosen = scaled_by_other_folds(folds, np.array(votes)), []
    for training, held_out in map(folds.split, range(len(folds))):
        chosen.append(scaled[_best(folds, scaled, training)][:, held_out])
    return in_peoples_order(folds, chosen)


def _networks_on_all(loop: Loop, settings: list[Setting], chain: Array | None = None) -> Array:
    """Every fold takes its features from one joint fit of everyone."""
    fits = {fit.name: fit for setting in settings for fit in loop.method.joint_fits(setting)}
    fitted: Arrays = {}
    for fit in fits.values():
        fitted |= fit.on_all(loop.folds.rows, chain)
    by_fold = {key: dict(fitted) for key in loop.training_keys}
    return _honest(replace(loop, settings=settings, fitted=by_fold))[0]


def _protocols(loop: Loop, search: Search) -> Iterator[tuple[str, Array]]:
    """Each protocol's scaled votes, as (voters, people)."""
    honest, votes, tried = _honest(loop)
    yield "honest", honest
    if len(tried) > 1:
        yield "tuned_on_test", _tuned_on_test(loop.folds, votes)
    if (leaked := _selected_on_all(loop, tried)) is not None:
        yield "selected_on_all", leaked
    elif reduced := loop.method.selected_by_shortcut(loop.folds.rows, loop.folds.labels):
        yield "selected_on_all", _honest(make_loop(search, reduced, loop.folds))[0]
    strongest = loop.method.joint_fits(loop.settings[0])
    if strongest:
        yield "networks_on_all", _networks_on_all(loop, loop.settings)
    if any(fit.chained for fit in strongest):
        alike = [each for each in loop.settings if loop.method.joint_fits(each) == strongest]
        chain = np.argsort(-loop.folds.labels.astype(float), kind="stable")
        yield "diagnosis_order", _networks_on_all(loop, alike, chain)


def audit(
    settings: AuditedMethod, contrast: Contrast, features: CohortFeatures, included: Included
) -> list[Record]:
    """One method's rows of audit.tsv. Those for shuffled labels are means over the shuffles."""
    loop = make_loop(settings.search, features, _folds(included, contrast, settings.folds))
    target = loop.folds.target
    shuffler = Shuffler.to_chance(loop.folds, [contrast.seed, 0])
    measured: dict[tuple[str, str], list[list[Array]]] = {}
    for number in progress(range(1 + settings.shuffles), "labellings audited"):
        if number:
            loop = replace(loop, folds=shuffler.shuffled(number))
        for protocol, votes in _protocols(loop, settings.search):
            merits = target.merits(*target.tally(votes), loop.folds.labels)
            measures = [merits[name] for name in target.shortcut_measures]
            measured.setdefault((protocol, "shuffled" if number else "true"), []).append(measures)
    return [
        {"method": settings.search.method, "protocol": protocol, "labels": labels}
        | dict(zip(target.shortcut_measures, np.mean(runs, axis=0)))
        | {"folds": len(loop.folds), "runs": len(runs)}
        for (protocol, labels), runs in measured.items()
    ]
