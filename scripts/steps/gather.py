"""One method's blocks, as tables and a saved model."""

from typing import TYPE_CHECKING

from boldsift.evaluation import gather, saved
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import candidates
from boldsift.storage import read_arrays, read_groups, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    folds, grid = Folds.load(snakemake.input.folds), candidates(settings["grid"])
    selections, votes = read_groups(snakemake.input.selections), read_groups(snakemake.input.votes)
    setting, model = grid[selections.pop(str(len(folds)))["candidate"]], votes[str(len(folds))]
    saved.save(snakemake.output.model, settings, setting, model, folds, dict(snakemake.input))
    write_tsv(snakemake.output.predictions, gather.predictions(settings["method"], folds, votes))
    write_tsv(snakemake.output.selections, gather.choices(folds, grid, selections))
    write_tsv(snakemake.output.tuning, gather.tuning_scores(folds, grid, selections))
    about = read_arrays(snakemake.input.features[0], "about/")
    voters = read_arrays(snakemake.input.features[0], "tasks")[""] if "task" in about else None
    write_tsv(snakemake.output.votes, gather.voter_scores(folds, votes, voters))
    write_tsv(snakemake.output.features, gather.selected_features(selections, about))
