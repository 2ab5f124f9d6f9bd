"""The exhibits that explain a contrast's methods, and the job of its learning curve."""

from dataclasses import replace

from boldsift.planning.job import CONTRAST, Product, Step
from boldsift.planning.jobs.fitting import OF_CONTRAST, ContrastJobs
from boldsift.settings.reporting import Exhibits, Topic

LEARNING_CURVE = Step("learning_curve", OF_CONTRAST, {"table": CONTRAST.learning_curve})

EXPLANATIONS = Exhibits(
    Topic.EXPLANATION,
    figures="boldsift.report.explaining.figures:draw",
    tables="boldsift.report.explaining.tables:tabulate",
)
CLINICAL_SCORES = Exhibits(Topic.EXPLANATION, figures="boldsift.report.explaining.scores:draw")
CALIBRATION = Exhibits(Topic.PERFORMANCE, figures="boldsift.report.explaining.calibration:draw")
LEARNING = Exhibits(Topic.PERFORMANCE, figures="boldsift.report.explaining.learning_curve:draw")
SUBGROUPS = Exhibits(
    Topic.VALIDITY,
    figures="boldsift.report.explaining.subgroups:draw",
    tables="boldsift.report.explaining.subgroups:tabulate",
)


def exhibits(jobs: ContrastJobs, results: list[Product]) -> list[tuple[Exhibits, list[Product]]]:
    """Each with the files that it opens."""
    declared = [(each, results) for each in (EXPLANATIONS, CALIBRATION, SUBGROUPS)]
    curve = replace(jobs.refit(LEARNING_CURVE, next(iter(jobs.gathered))), wildcards=jobs.wildcards)
    declared.append((LEARNING, curve.products()))
    if jobs.analysis.scores and jobs.analysis.config.paper != "hts":  # that has its Fig. 6
        declared.append((CLINICAL_SCORES, results))
    return declared
