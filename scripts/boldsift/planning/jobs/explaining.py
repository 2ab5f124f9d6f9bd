"""The exhibits that explain a contrast's methods, and the jobs that fit them again for that."""

from dataclasses import replace

from boldsift.planning.job import CONTRAST, METHOD, Job, Product, Step
from boldsift.planning.jobs.fitting import OF_CONTRAST, OF_METHOD, ContrastJobs
from boldsift.settings.reporting import Exhibits, Topic
from boldsift.study.analysis import Analysis

# The weights in both of N2EN's directions, for its paper's Table 4 and Fig. 5.
DIRECTIONS = Step("directions", OF_METHOD, {"table": METHOD.directions})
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


def directed_methods(analysis: Analysis) -> list[str]:
    presets = [method for method in analysis.methods if not analysis.entries[method].pipeline]
    return [method for method in presets if "direction" in dict(analysis.grids[method])]


def direction_jobs(jobs: ContrastJobs) -> list[Job]:
    methods = directed_methods(jobs.analysis) if jobs.analysis.config.paper == "n2en" else []
    return [jobs.refit(DIRECTIONS, method) for method in methods]
