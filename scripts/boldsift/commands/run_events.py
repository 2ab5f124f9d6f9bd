"""What a run has done and what went wrong, from the events that Snakemake logs."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snakemake_interface_logger_plugins.common import LogEvent

from boldsift.commands.stages import Stages
from boldsift.errors import StudyError, listing

if TYPE_CHECKING:
    from boldsift.planning.schedule import Schedule

PAGE = "page"  # the rule, and its one job
LOCKED = (
    "another run is using this folder, or one was killed. If none is running, add --unlock to the "
    "command, and then run it again without."
)
INTERRUPTED = "the run was stopped. Run again to go on; finished work is kept."
OUT_OF_MEMORY = "It may have run out of memory: try fewer --cores."
# Snakemake's words, where it gives no event.
STOPPING = re.compile("on user request|Will exit after finishing")
A_JOB_FAILED = re.compile(r"\ARuleException|At least one job did not complete")
# It puts the exception's kind and place above a message, and its frames below.
AROUND_A_MESSAGE = re.compile(r'\A\w+(Error|Exception)\b.*:\n|\AError: |^  File ".*\n?', re.M)


@dataclass(frozen=True)
class Failure:
    log: Path
    remark: str = ""  # the cluster's, such as the state in which the job ended


def job_errors(failures: list[Failure]) -> list[str]:
    """A fault that many jobs share is told once."""
    lines, silent = [], []
    crashes: dict[str, list[Path]] = {}
    for failure in failures:
        log = failure.log
        text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        if text.startswith("Error: "):
            lines += text.removeprefix("Error: ").splitlines()
        elif "Traceback (most recent call last)" in text:
            crashes.setdefault(text.strip().splitlines()[-1], []).append(log)
        elif not text.startswith("Finished"):  # on a cluster, a job fails with its whole group
            silent.append(failure)
    for fault, places in crashes.items():
        lines.append(f"a job failed unexpectedly ({fault}). See {listing(places, 1)}.")
    if silent:
        jobs = [each.log.as_posix().rpartition("logs/")[2].removesuffix(".log") for each in silent]
        remark = " ".join(silent[0].remark.split()) or OUT_OF_MEMORY
        lines.append(f"{listing(jobs, 3)} stopped without a message. {remark}")
    return StudyError("\n".join(lines)).brief().splitlines()


class RunEvents(logging.Handler):
    def __init__(self, stages: Stages) -> None:
        super().__init__()
        self.stages = stages
        self.started = False
        self.schedule: Schedule | None = None
        self.page_is_current = False
        self._notes: list[str] = []  # the planner's warnings
        self._rules: dict[int, str] = {}  # by job number
        self._failed: dict[int, Failure] = {}  # likewise
        self._interrupted = False
        self._other_errors: list[str] = []

    def emit(self, record: Any) -> None:
        if hasattr(record, "schedule"):
            self.schedule = record.schedule
            self.page_is_current = PAGE not in record.schedule.outdated
        match getattr(record, "event", None):
            case None if record.levelno == logging.WARNING:
                self._notes.append(record.getMessage())
            case None | LogEvent.ERROR if STOPPING.search(record.getMessage()):
                self._interrupted = True
            case LogEvent.WORKFLOW_STARTED:
                self.started = True
                self.stages.tell(self._notes)
            case LogEvent.RUN_INFO:
                self.stages.start(record.stats)
            case LogEvent.JOB_INFO:
                self._rules[record.jobid] = record.rule_name
            case LogEvent.JOB_FINISHED:
                self._failed.pop(record.job_id, None)  # a cluster tries a job again
                self.page_is_current |= self._rules[record.job_id] == PAGE
                self.stages.finish_job(self._rules[record.job_id])
            case LogEvent.JOB_ERROR if record.log:
                self._failed[record.jobid] = Failure(Path(record.log[0]), record.rule_msg or "")
            case LogEvent.ERROR if record.exception == "LockException":
                self._other_errors.append(LOCKED)
            case LogEvent.ERROR if not A_JOB_FAILED.search(record.getMessage()):
                self._other_errors += AROUND_A_MESSAGE.sub("", record.getMessage()).splitlines()
        self.stages.failures = len(self._failed)

    def errors(self) -> list[str]:
        """Those of a run that did not succeed."""
        others = [line for line in dict.fromkeys(self._other_errors) if line]
        errors = job_errors(list(self._failed.values())) + others
        return [INTERRUPTED] if self._interrupted or not errors else errors
