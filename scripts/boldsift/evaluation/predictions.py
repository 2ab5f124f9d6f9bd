"""The rows of predictions.tsv and votes.tsv."""

from collections.abc import Iterator

from boldsift.arrays import Array, Arrays
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import ByFold
from boldsift.storage import Record


def as_rows(columns: Arrays) -> list[Record]:
    return [dict(zip(columns, values)) for values in zip(*columns.values())]


def prediction_rows(method: str, folds: Folds, results: ByFold) -> Iterator[Record]:
    target, answers = folds.target, []
    for fold in range(len(folds)):
        result = results[str(fold)]
        answers += as_rows(target.answers(*target.tally(result["votes"]), result))
    for person, answer in zip(folds.table(), answers):
        yield {"method": method} | person | answer


def vote_rows(folds: Folds, results: ByFold, tasks: Array | None) -> Iterator[Record]:
    """Each voter's value for each held-out person. `tasks` names any bands or views that vote."""
    voters = folds.target.voters(["all"] if tasks is None else tasks.tolist())
    columns = (votes for fold in range(len(folds)) for votes in results[str(fold)]["votes"].T)
    for person, votes in zip(folds.table(), columns):
        for voter, score in zip(voters, votes):
            yield person | {"voter": voter, "score": score}
