"""One method's blocks, as tables."""

from typing import TYPE_CHECKING

from boldsift.evaluation import gather
from boldsift.evaluation.folds import Folds
from boldsift.evaluation.nested import candidates
from boldsift.storage import read_arrays, read_groups, write_tsv
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    folds, grid = Folds.load(snakemake.input.folds), candidates(settings["grid"])
    selections, votes = read_groups(snakemake.input.selections), read_groups(snakemake.input.votes)
    write_tsv(snakemake.output.predictions, gather.predictions(settings["method"], folds, votes))
    write_tsv(snakemake.output.selections, gather.choices(folds, grid, selections))
    write_tsv(snakemake.output.tuning, gather.tuning_scores(folds, grid, selections))
    about = read_arrays(snakemake.input.features[0], "about/")
    voters = read_arrays(snakemake.input.features[0], "tasks").get("")
    write_tsv(snakemake.output.votes, gather.voter_scores(folds, votes, voters))
    write_tsv(snakemake.output.features, gather.selected_features(selections, about))
