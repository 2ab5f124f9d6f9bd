import gc
import os
import shlex
import sys
import time
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger
from snakemake.settings.types import DeploymentMethod, RerunTrigger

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
gc.set_threshold(100_000)  # and what planning builds is none either

from boldsift.config.files import as_written
from boldsift.errors import StudyError
from boldsift.layout import log_file, receipt_file
from boldsift.planning import resources
from boldsift.planning.captions import Captions
from boldsift.planning.job import WILDCARDS
from boldsift.planning.leftovers import leftover_notes
from boldsift.planning.plan import STEPS, Plan
from boldsift.planning.schedule import schedule_numbers, schedule_of, share, shared_schedule
from boldsift.running import code, start, warm
from boldsift.running.orders import FOLDER_VARIABLE
from boldsift.study.study import Study

schedule_number = next(schedule_numbers)
try:
    if workflow.is_main_process:
        study = Study(as_written(config, workflow.configfiles))
        with code.parsing_kept_in(Path(".snakemake/boldsift-code.json")):
            schedule = schedule_of(Plan(study))
        share(schedule, schedule_number)
        logger.info(f"Results go to {schedule.root}.", extra={"schedule": schedule})
        for note in study.notes() + leftover_notes(schedule):
            logger.warning(note)
    else:
        schedule = shared_schedule(schedule_number)
except StudyError as error:
    raise WorkflowError(error.brief()) from None

in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
if not workflow.is_main_process:
    os.environ.pop(start.WARM_VARIABLE, None)  # a node's job must run on the node
elif schedule.outdated and sys.platform == "linux" and not in_conda:
    warm.launch()

python = "python" if in_conda else sys.executable
command = shlex.join([python, "-P", start.__file__, str(schedule_number)])
RUN_JOB = command.replace("{", "{{").replace("}", "}}") + " {params.order:q}"

was_interrupted = workflow.is_main_process and any(Path(".snakemake/incomplete").glob("*"))


envvars:
    FOLDER_VARIABLE,


wildcard_constraints:
    **WILDCARDS,


# Below, `step` is the name of a step or, for a rule that has a single job, of that job.
def job_name(step):
    return STEPS[step].job_name if step in STEPS else step


def in_output(path):
    return os.path.normpath(os.path.join(schedule.root, path))


def order(step):
    def find(wildcards):
        name = job_name(step).format(**wildcards)
        if name not in schedule.orders:
            raise WorkflowError(f"The config has no job {name}.")
        return schedule.orders[name]

    return find


def orders_of(step):
    return [name for name in schedule.orders if name.startswith(f"{step}/")]


def methods_of(step):
    """A pattern for the methods that have this step, where two steps make the same files."""
    methods = sorted({Path(name).name for name in orders_of(step)})
    return "|".join(methods) or "[.]"  # which no method is called


def can_declare(path, status):
    """Snakemake takes braces for wildcards and our own folder's files for its products, and it
    fails a job whose input is dated ahead. The job's order declares such files all the same."""
    inside = os.path.abspath(path).startswith(os.path.abspath(schedule.root) + os.sep)
    return "{" not in path and not inside and status.modified < time.time_ns()


def inputs(step):
    """Receipts decide which jobs run: an outdated job is forced, and for the others file times are
    made to count for nothing.

    Snakemake never looks at a job that lies behind a forced one and an ancient input. So no job
    that stays may have an input from one that runs.
    """

    def paths(wildcards):
        job = order(step)(wildcards)
        given = [ancient(path) for path in job.sources if can_declare(path, job.sources[path])]
        is_outdated = job.name in schedule.outdated
        if is_outdated and workflow.is_main_process:  # a node is told which jobs to run
            workflow.dag.forcefiles.add(in_output(receipt_file(job.name)))
        made = [path for read in job.inputs.values() for path in read]
        receipts = [receipt_file(name) for name in job.upstream]
        asked = workflow.dag_settings
        if is_outdated or asked.forceall or asked.forcerun or was_interrupted:
            return [in_output(path) for path in made + receipts] + given
        # A job that stays reads nothing, and receipts alone keep the graph quick to build. But
        # without our profile, Snakemake would run it for having other inputs than before.
        shown = made + receipts if RerunTrigger.INPUT in asked.rerun_triggers else receipts
        # A lost file comes back as it was, which is no reason for what was made of it to run.
        returning = {
            path
            for name in schedule.outdated.intersection(job.upstream)
            for path in [*schedule.orders[name].outputs.values(), receipt_file(name)]
        }
        return [ancient(in_output(path)) for path in shown if path not in returning] + given

    return paths


def with_receipt(step, declared):
    """The receipt is last, so that Snakemake touches it last."""
    return declared | {"receipt": in_output(receipt_file(job_name(step)))}


def outputs(step):
    files = {role: in_output(path) for role, path in STEPS[step].files.items()}
    folders = {role: directory(in_output(path)) for role, path in STEPS[step].folders.items()}
    return with_receipt(step, files | folders)


def outputs_of_bucket(name):
    paths = {role: in_output(path) for role, path in schedule.orders[name].outputs.items()}
    runs = paths.pop("runs")
    return with_receipt(name, {"runs": runs, "people": [directory(p) for p in paths.values()]})


def exhibits(step, category, subcategory, endings=("png", "pdf")):
    """A folder of figures or tables, each an item of `snakemake --report`."""
    declared = outputs(step)
    declared["folder"] = report(
        declared["folder"],
        patterns=[f"{{name}}.{ending}" for ending in endings],
        caption="captions/exhibit.rst",
        category=category,
        subcategory=subcategory,
    )
    return declared


def log(step):
    return in_output(log_file(job_name(step)))


def memory(step):
    return lambda wildcards, attempt: resources.megabytes(order(step)(wildcards), attempt)


def minutes(step):
    return lambda wildcards, attempt: resources.minutes(order(step)(wildcards), attempt)


def target(name):
    """The last jobs on the way, and the last outdated ones. The others are their inputs."""

    def last(jobs):
        earlier = {other for job in jobs for other in schedule.orders[job].upstream}
        return [job for job in jobs if job not in earlier]

    jobs = schedule.targets[name]
    wanted = last(jobs) + last([job for job in jobs if job in schedule.outdated])
    return [in_output(receipt_file(job)) for job in dict.fromkeys(wanted)]
