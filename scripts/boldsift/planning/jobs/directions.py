"""The job that weighs edges in both of N2EN's directions, for its paper's Table 4 and Fig. 5."""

from boldsift.planning.job import METHOD, Job, Step
from boldsift.planning.jobs.fitting import OF_METHOD, ContrastJobs
from boldsift.study.analysis import Analysis

DIRECTIONS = Step("directions", OF_METHOD, {"table": METHOD.directions})


def directed_methods(analysis: Analysis) -> list[str]:
    presets = [method for method in analysis.methods if not analysis.entries[method].pipeline]
    return [method for method in presets if "direction" in dict(analysis.grids[method])]


def direction_jobs(jobs: ContrastJobs) -> list[Job]:
    methods = directed_methods(jobs.analysis) if jobs.analysis.config.paper == "n2en" else []
    return [jobs.refit(DIRECTIONS, method) for method in methods]
