"""One kind of features for a whole cohort, without labels."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.errors import about
from boldsift.methods.base import load
from boldsift.signals.runs import by_person, read_runs, require_mni
from boldsift.storage import write_arrays
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    runs, build = read_runs([snakemake.input.series]), load(settings["implementation"])
    with about("cohort " + settings["cohort"]):
        require_mni(runs)
        features = build(runs, settings, Path(snakemake.input.series).parent)
    names = {"ids": list(by_person(runs)), "regions": runs[0].regions}
    write_arrays(snakemake.output.features, features | names)
