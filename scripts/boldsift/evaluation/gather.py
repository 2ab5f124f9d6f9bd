"""One method's blocks, as tables that people can open."""

from collections.abc import Iterator

from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import ByFold
from boldsift.evaluation.scoring import tally
from boldsift.storage import Record


def predictions(method: str, folds: Folds, results: ByFold) -> Iterator[Record]:
    answers = (
        pair for fold in range(len(folds)) for pair in zip(*tally(results[str(fold)]["votes"]))
    )
    for person, (score, predicted) in zip(folds.table(), answers):
        group = folds.groups[0 if predicted else 1]
        yield {"method": method, **person, "predicted": group, "score": score}


def choices(folds: Folds, settings: list[Record], selections: ByFold) -> Iterator[Record]:
    """What each fold chose."""
    for fold in range(len(folds)):
        selection = selections[str(fold)]
        yield {
            **folds.name(fold),
            **settings[selection["candidate"]],
            "features": len(selection["selected"]) if "selected" in selection else None,
            "fallback": bool(selection.get("fallback", False)),
            "converged": bool(selection.get("converged", True)),
        }


def tuning_scores(folds: Folds, settings: list[Record], selections: ByFold) -> Iterator[Record]:
    """Every candidate's inner scores in every fold."""
    measures = ("inner_balanced_accuracy", "inner_auc")
    for fold in range(len(folds)):
        selection = selections[str(fold)]
        for at, setting in enumerate(settings):
            scores = {name: selection[name][at] if name in selection else None for name in measures}
            yield folds.name(fold) | setting | scores | {"chosen": at == selection["candidate"]}
