"""The report and its provenance."""

from boldsift.report.page import Report
from boldsift.report.provenance import provenance
from boldsift.running.job import Running
from boldsift.settings.reporting import Page
from boldsift.storage import write_json


def run(job: Running[Page]) -> None:
    write_json(job.output("provenance"), provenance(job.layout, job.settings, job.order.upstream))
    report = Report(job.layout, job.settings)
    job.output("summary").write_text(report.text(), encoding="utf-8")
    job.output("page").write_text(report.html(), encoding="utf-8")
