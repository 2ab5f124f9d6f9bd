"""The report and its provenance."""

from pathlib import Path
from typing import TYPE_CHECKING

from boldsift.report.page import render
from boldsift.report.provenance import provenance
from boldsift.storage import write_json
from boldsift.study.stamps import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake) as settings:
    page = Path(snakemake.output.page)
    page.write_text(render(page.parent, settings), encoding="utf-8")
    write_json(snakemake.output.provenance, provenance(page.parent, settings))
