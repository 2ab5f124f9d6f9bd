"""The report and its provenance."""

from boldsift.report.page import render
from boldsift.report.provenance import provenance
from boldsift.running.job import Running
from boldsift.settings.reporting import Page
from boldsift.storage import write_json


def run(job: Running[Page]) -> None:
    job.output("page").write_text(render(job.layout, job.settings), encoding="utf-8")
    write_json(job.output("provenance"), provenance(job.layout, job.settings, job.order.upstream))
