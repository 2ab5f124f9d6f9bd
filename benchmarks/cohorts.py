"""Invented region series for the benchmarks. Nothing was tuned on them."""

import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import yaml

ROOT = Path(__file__).resolve().parents[1]
VOLUMES, TR, NETWORKS = 200, 2, 8
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]


def series(person: int, regions: int) -> np.ndarray:
    """Shared networks, each person's own loadings, and a weak effect in the odd-numbered."""
    common, own = np.random.default_rng(regions), np.random.default_rng([person, regions])
    loadings, effect = common.normal(0, 0.35, (2, NETWORKS, regions))
    loadings = loadings + 0.15 + 0.06 * (person % 2) * effect + own.normal(0, 0.15, effect.shape)
    noise = own.normal(size=(VOLUMES + 2, NETWORKS)) @ loadings
    noise += own.normal(size=noise.shape)
    return noise[2:] + 0.7 * noise[1:-1] + 0.3 * noise[:-2]


def write_study(folder: Path, people: int, regions: int, **analysis: object) -> None:
    (folder / "series").mkdir(parents=True)
    rows = ["participant_id,group,age"]
    for person in range(people):
        np.savetxt(folder / f"series/{person}.txt", series(person, regions), "%.5f")
        rows.append(f"{person},{'patient' if person % 2 else 'control'},{20 + person * 7 % 31}")
    (folder / "people.csv").write_text("\n".join(rows))
    cohort = {"participants": "people.csv", "timeseries": "series/{id}.txt", "tr": TR}
    cohort |= {"orientation": "time-by-regions", "columns": {"age": "age"}}
    analysis = {"cohort": "c", "contrasts": [["patient", "control"]], "permutations": 0} | analysis
    config = {"cohorts": {"c": cohort}, "analyses": {"a": analysis}}
    (folder / "study.yaml").write_text(yaml.safe_dump(config))


def run_workflow(folder: Path, *arguments: str, cores: int = 2) -> float:
    """Wall seconds."""
    command = [*SNAKEMAKE, *arguments, "--cores", str(cores), "--configfile", "study.yaml"]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return time.perf_counter() - start


def job_costs(output: Path) -> dict[Path, tuple[float, int]]:
    """Each job's CPU seconds, start-up included, and its peak megabytes, by its log."""
    found = {
        path.relative_to(output / "logs"): re.findall(r"(\S+) s of CPU and (\d+)", path.read_text())
        for path in output.glob("logs/**/*.log")
    }
    return {path: (float(own[0][0]), int(own[0][1])) for path, own in found.items()}
