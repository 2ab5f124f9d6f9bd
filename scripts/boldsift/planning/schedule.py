"""A plan frozen into orders: all that the rules know of a study.

Snakemake reads the workflow again on each node of a cluster, when the config and the data may have
changed. So a run plans once, and its jobs read the schedule from a file that no other run knows.
"""

import atexit
import itertools
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import msgspec

from boldsift.errors import StudyError, full_disk_explained
from boldsift.planning.freshness import outdated_jobs
from boldsift.planning.job import Job
from boldsift.planning.plan import Plan
from boldsift.running.code import code_digest, last_edit
from boldsift.running.marks import Status
from boldsift.running.orders import FOLDER_VARIABLE, Code, Order, schedule_file

# A workflow may use ours as several modules, which every node reads in the same order.
schedule_numbers = itertools.count()


@dataclass(frozen=True)
class Schedule:
    root: str
    orders: dict[str, Order]  # by name, each after those that it reads
    targets: dict[str, list[str]]
    outdated: set[str]


def _status(path: str) -> Status:
    try:
        return Status.of(path)
    except OSError as error:
        raise StudyError(f"cannot read {path}: {error.strerror}. Check the path.") from None


def _order(job: Job, root: str, edited: int) -> Order:
    return Order(
        name=job.name,
        root=root,
        recipe=job.recipe,
        settings=job.encoded_settings,
        code=Code(list(job.code_files), code_digest(job.code_files), edited),
        inputs=job.inputs,
        upstream={name: earlier.recipe for name, earlier in job.upstream.items()},
        sources={path: _status(path) for path in job.sources},
        outputs=job.outputs,
        megabytes=job.cost.megabytes,
        seconds=job.cost.seconds,
    )


def schedule_of(plan: Plan) -> Schedule:
    root, edited = str(plan.root), last_edit()
    orders = {name: _order(job, root, edited) for name, job in plan.jobs.items()}
    targets = {name: list(jobs) for name, jobs in plan.targets.items()}
    return Schedule(root, orders, targets, outdated_jobs(orders.values()))


def share(schedule: Schedule, number: int) -> None:
    """Leave it for this run's jobs, until the run ends."""
    with full_disk_explained():
        if not number:
            Path(".snakemake").mkdir(exist_ok=True)
            folder = tempfile.mkdtemp(prefix="boldsift-", dir=Path(".snakemake").resolve())
            os.environ[FOLDER_VARIABLE] = folder
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
        schedule_file(number).write_bytes(msgspec.json.encode(schedule))


def shared_schedule(number: int) -> Schedule:
    try:
        return msgspec.json.decode(schedule_file(number).read_bytes(), type=Schedule)
    except (KeyError, OSError):
        raise StudyError(
            "this job cannot find the plan of its run. Keep Snakemake running until its jobs end, "
            "in a folder that the nodes share."
        ) from None
