"""Stamps: how a job gets its settings, and how Snakemake learns that they changed.

A stamp is a JSON file under the output folder with a job's settings and the digest of its code.
A job that finishes leaves a receipt for the stamp that it ran from. Planning rewrites each stamp
that has no matching receipt, which makes it newer than the job's outputs. Nothing depends on
`.snakemake/`.
"""

import atexit
import gc
import hashlib
import json
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from boldsift.errors import StudyError, full_disk_explained
from boldsift.storage import Record, read_json

MAC = sys.platform == "darwin"  # where memory is counted in bytes


def _receipt(stamp: Path) -> Path:
    return stamp.with_suffix(".done")


def refresh(stamp: Path, settings: Record, code: str) -> bool:
    """Bring a stamp up to date, and say whether its job has already finished with it."""
    text = json.dumps([settings, code], sort_keys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()
    finished = False
    with suppress(FileNotFoundError):
        finished = _receipt(stamp).read_text() == digest
        if finished and digest in stamp.read_text():
            return True
    # Snakemake passes over a newer input whose checksum it knows, so no two stamps are alike.
    content = {"digest": digest, "written": time.time_ns(), "code": code, "settings": settings}
    stamp.parent.mkdir(parents=True, exist_ok=True)
    draft = stamp.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(content, sort_keys=True))
    draft.replace(stamp)
    return finished


@contextmanager
def job(snakemake: Any) -> Iterator[Record]:
    """Run a step: yield its settings, log how it ends, and leave a receipt if it succeeds."""
    stamp, log = Path(snakemake.input.stamp), Path(snakemake.log[0])
    content = read_json(stamp)
    _receipt(stamp).unlink(missing_ok=True)
    started = time.perf_counter()
    # Searching the libraries' objects for garbage, as they load and again at exit, would take
    # two fifths of a small job.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with full_disk_explained():
            yield content["settings"]
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if MAC else 10)
            log.write_text(
                f"Finished in {time.perf_counter() - started:.2f} s. With its start, the job "
                f"used {time.process_time():.2f} s of CPU and {peak} MB.\n"
            )
            _receipt(stamp).write_text(content["digest"])
    except StudyError as error:
        with suppress(OSError):
            log.write_text(f"Error: {error}\n", encoding="utf-8")
        sys.exit(f"\nError: {error.brief()}\n")
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise
