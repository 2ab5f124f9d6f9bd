import gc
import os
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

ROOT = Path(str(workflow.current_basedir)).resolve().parent

# In a clone, the jobs must import the library beside this workflow, not an installed copy.
if (ROOT / "scripts" / "boldsift").is_dir():
    sys.path.insert(0, str(ROOT / "scripts"))
    search = filter(None, [sys.path[0], os.environ.get("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(search))

# glibc hands each freed array back to the system, and then faults the next one in page by page.
os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(256 << 20))

gc.freeze()  # what Snakemake has loaded is never garbage, so planning need not search it

from boldsift.errors import StudyError
from boldsift.study import resources
from boldsift.study.captions import Captions
from boldsift.study.config_files import as_written
from boldsift.study.plan import Plan

try:
    written = as_written(config, workflow.configfiles)
    plan = Plan(written, ROOT / "scripts" / "steps", writes_stamps=workflow.is_main_process)
except StudyError as error:
    raise WorkflowError(error.brief()) from None

if workflow.is_main_process:
    for note in plan.notes():
        logger.warning(note)

COHORT = plan.output / "cohorts" / "{cohort}"
FEATURES = COHORT / "features" / "{band}{kind}.npz"
ANALYSIS = plan.output / "analyses" / "{analysis}"
CONTRAST = ANALYSIS / "{contrast}"
METHOD = CONTRAST / "{method}"
PERMUTATIONS = METHOD / "permutations" / "block-{block}.tsv"
LOGS = plan.output / "logs"


wildcard_constraints:
    cohort="[^/]+",
    unit="[^/]+",
    band="(band-[^/]+/)?",
    kind="[^/]+",
    network="[^/]+",
    analysis="[^/]+",
    contrast="[^/]+_vs_[^/]+",
    method="[^/]+",
    name="[^/]+",
    block=r"\d+",


def stamp(step):
    """The input that carries a job's settings, and reruns it when they or its code change."""

    def path(wildcards):
        file, finished = plan.stamp(step, dict(wildcards.items()))
        return ancient(file) if finished else file

    return path


def memory(step):
    return lambda wildcards, attempt: resources.megabytes(
        plan, step, dict(wildcards.items()), attempt
    )


def minutes(step):
    return lambda wildcards, attempt: resources.minutes(
        plan, step, dict(wildcards.items()), attempt
    )


def for_each(patterns, jobs):
    return list(dict.fromkeys(path for wildcards in jobs for path in expand(patterns, **wildcards)))


def source_files(wildcards):
    cohort = plan.cohorts[wildcards.cohort]
    simulated = list(rules.simulate.output) if cohort.source == "simulate" else []
    return simulated + cohort.source_files(wildcards.unit)


def runs_of(name):
    cohort = plan.cohorts[name]
    return expand(getattr(rules, cohort.reader).output.runs, unit=sorted(cohort.units), cohort=name)


def cohort_runs(wildcards):
    return runs_of(wildcards.cohort)


def predicted_runs(wildcards):
    return runs_of(plan.predictions[wildcards.name].cohort_name)


def saved_model(wildcards):
    return plan.predictions[wildcards.name].path


def cohort_summary(wildcards):
    cohort = plan.analyses[wildcards.analysis].config["cohort"]
    return expand(rules.cohort.output.summary, cohort=cohort)[0]


def features_of(analysis, methods):
    return for_each(FEATURES, [file for m in methods for file in plan.feature_files(analysis, m)])


def method_features(wildcards):
    return features_of(wildcards.analysis, [wildcards.method])


def tuning_features(wildcards):
    methods = plan.analyses[wildcards.analysis].tuned_together(wildcards.method)
    return features_of(wildcards.analysis, methods)


def audit_features(wildcards):
    methods = plan.analyses[wildcards.analysis].audited
    return for_each(FEATURES, [f for m in methods for f in plan.audit_files(wildcards.analysis, m)])


def covariate_features(wildcards):
    return for_each(FEATURES, plan.covariate_files(wildcards.analysis))


def method_networks(wildcards):
    files = plan.network_files(wildcards.analysis, wildcards.method)
    return for_each(rules.networks.output.networks, files)


def any_audit(wildcards):
    return (
        expand(rules.audit.output, **wildcards) if plan.analyses[wildcards.analysis].audited else []
    )


def all_permutations(wildcards):
    analysis = plan.analyses[wildcards.analysis]
    jobs = [
        {**wildcards, "method": method, "block": first // size}
        for method in analysis.methods
        for size in [plan.workload(method=method, **wildcards).permutation_block]
        for first in range(0, analysis.config["permutations"], size)
    ]
    return for_each(PERMUTATIONS, jobs)


def all_blocks(pattern, inner=False):
    """The input that is every block of one stage of a method."""

    def paths(wildcards):
        analysis, method = plan.analyses[wildcards.analysis], wildcards.method
        blocks = range(plan.workload(wildcards.analysis, wildcards.contrast, method).blocks(inner))
        holder = analysis.tuned_together(method)[0] if inner and blocks else method
        return expand(pattern, **{**wildcards, "method": holder, "block": blocks})

    return paths


def all_methods(pattern):
    """The input that is one file of every method in a contrast."""
    return lambda w: expand(pattern, method=plan.analyses[w.analysis].methods, **w)


def all_sweeps(wildcards):
    return expand(rules.sweep.output, method=plan.analyses[wildcards.analysis].sweeps, **wildcards)


def all_contrasts(wildcards):
    contrasts = plan.analyses[wildcards.analysis].contrasts
    return expand(rules.metrics.output, contrast=contrasts, **wildcards)


def all_exhibits():
    own = for_each(rules.draw_figures.output + rules.draw_tables.output, plan.contrasts())
    spanning = rules.overview_figures.output + rules.overview_tables.output
    return (
        own + for_each(spanning, plan.papers()) + expand(rules.quality.output, cohort=plan.cohorts)
    )


def exhibits(folder, category, subcategory, endings=("png", "pdf")):
    """A folder of figures or tables, each an item of `snakemake --report`."""
    return report(
        directory(folder),
        patterns=[f"{{name}}.{ending}" for ending in endings],
        caption="captions/exhibit.rst",
        category=category,
        subcategory=subcategory,
    )
