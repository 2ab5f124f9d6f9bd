"""Kill a study at random moments, and fill its disk: the documented rerun must mend both.

    faults.py [KILLS]

The full disk is a small tmpfs, which needs root.
"""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from cohorts import SNAKEMAKE

COMMAND = [*SNAKEMAKE, "--cores", "2", "--configfile", "study.yaml"]
COHORT = {"simulate": {"groups": {"patient": 4, "control": 4}, "voxel_size": 12, "volumes": 80}}
ANALYSIS = {"cohort": "c", "contrasts": [["patient", "control"]], "methods": ["edges-n2en"]}
CONFIG = {
    "cohorts": {"c": COHORT | {"exclude": {"max_translation": None}}},
    "analyses": {
        "a": ANALYSIS | {"cv": {"outer": 2, "inner": 2}, "covariates": False, "permutations": 0}
    },
    "figures": {"formats": ["png"], "dpi": 60},
}
PREDICTIONS = "results/analyses/a/patient_vs_control/predictions.tsv"


def run(folder: Path, *arguments: str, kill: tuple[int, float] | None = None) -> tuple[int, str]:
    """`kill` is a number of finished jobs, and the seconds to wait after them."""
    output: dict = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    printed = ""
    with subprocess.Popen([*COMMAND, *arguments], cwd=folder, process_group=0, **output) as own:
        if kill:
            while printed.count("Finished jobid") < kill[0] and (line := own.stdout.readline()):
                printed += line
            time.sleep(kill[1])
            os.killpg(own.pid, signal.SIGKILL)
        printed += own.stdout.read()
    return own.returncode, printed


def finished(printed: str) -> set[str]:
    """The logs of the jobs that Snakemake reported as finished."""
    logs = {job: log for log, job in re.findall(r"log: (\S+)\n\s+jobid: (\d+)", printed)}
    return {logs[job] for job in re.findall(r"Finished jobid: (\d+)", printed) if job in logs}


def mend(folder: Path, printed: str, expected: str, what: str) -> bool:
    run(folder, "--unlock")
    status, again = run(folder)
    same = not status and (folder / PREDICTIONS).read_text() == expected
    repeated = finished(printed) & finished(again)
    print(
        f"{what}: {len(finished(printed))} jobs kept, {len(finished(again))} run after, "
        f"{len(repeated)} repeated; predictions {'are the same' if same else 'DIFFER'}.",
        again[-2000:] * bool(status),
        flush=True,
    )
    return same and not repeated and (folder / "results/index.html").exists()


def full_disk(folder: Path, expected: str) -> bool:
    (disk := folder / "disk").mkdir()
    size = sum(path.stat().st_size for path in folder.glob("results/**/*")) // 2
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", disk], check=True)
    try:
        shutil.copy(folder / "study.yaml", disk)
        status, printed = run(disk)
        subprocess.run(["mount", "-o", f"remount,size={20 * size}", disk], check=True)
        return mend(disk, printed, expected, "Full disk") and status != 0
    finally:
        subprocess.run(["umount", disk], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder, chance = Path(temporary), random.Random(0)
        (folder / "study.yaml").write_text(yaml.safe_dump(CONFIG))
        jobs, expected = len(finished(run(folder)[1])), (folder / PREDICTIONS).read_text()
        passed = [full_disk(folder, expected)] if os.geteuid() == 0 else []
        for _ in range(int(sys.argv[1]) if sys.argv[1:] else 20):
            for name in ("results", ".snakemake"):
                shutil.rmtree(folder / name)
            moment = chance.randrange(jobs - 2), chance.uniform(0, 0.5)
            status, printed = run(folder, kill=moment)
            passed.append(mend(folder, printed, expected, "Killed") and status == -signal.SIGKILL)
    print(f"{sum(passed)} of {len(passed)} were mended.")
    sys.exit(not all(passed))
