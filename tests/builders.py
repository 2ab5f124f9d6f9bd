"""Seeded inputs, and a way to run the workflow on them."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml

from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.permutations import null_measures
from boldsift.layout import log_file, receipt_file
from boldsift.planning.plan import Plan
from boldsift.planning.schedule import schedule_of
from boldsift.running import job
from boldsift.settings.fitting import Contrast, CrossValidation, Design, Member
from boldsift.settings.targets import TargetSettings
from boldsift.study.study import Study

ROOT = Path(__file__).resolve().parents[1]
DATA = ROOT / "data" if (ROOT / "data").exists() else ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not (DATA / "abide").exists(), reason="needs the public data")


def region_series(seed, patient=False, length=120, regions=12):
    """Smooth series, in which patients' first two regions move together."""
    rng = np.random.default_rng(seed)
    noise = rng.standard_normal((length + 1, regions)) + 0.4 * rng.standard_normal((length + 1, 1))
    noise[:, 1] += 0.9 * patient * noise[:, 0]
    return noise[1:] + 0.5 * noise[:-1]


def people(count, sites=1, family_size=1):
    return {
        f"{number:03d}": Member(
            label=number % 2 == 0,
            site=f"site{number // 2 // family_size % sites}",
            family=f"F{number // family_size}" if family_size > 1 else "",
        )
        for number in range(count)
    }


def included(listed):
    return dict.fromkeys(sorted(listed), "")


def target_for(listed):
    """Two groups, several or a number, by the labels' type."""
    labels = np.array([member.label for member in listed.values()])
    if labels.dtype == float:
        return TargetSettings([], "score")
    return TargetSettings(list("abcdefgh"[: 1 + max(1, int(labels.max()))]))


def design_for(listed, outer=4, inner=3, repeats=1, seed=0):
    return Design(
        Contrast("a", target_for(listed), listed, seed), CrossValidation(outer, inner, repeats)
    )


def folds_for(listed, outer=4, inner=3, repeats=1, seed=0, final=False):
    return make_folds(included(listed), design_for(listed, outer, inner, repeats, seed), final)


def statistics(loop):
    """The measures of a whole run."""
    return null_measures(loop.folds, loop.votes(loop.run()))


def series_study(folder, count=16, **analysis):
    """Write a small cohort of region series, and return a config for it."""
    (folder / "series").mkdir(exist_ok=True)
    lines = ["participant_id\tgroup"]
    for number in range(count):
        lines.append(f"sub-{number:02d}\t{'patient' if number % 2 else 'control'}")
        np.savetxt(folder / "series" / f"sub-{number:02d}.txt", region_series(number, number % 2))
    (folder / "participants.tsv").write_text("\n".join(lines) + "\n")
    cohort = {"participants": "participants.tsv", "timeseries": "series/sub-{id}.txt", "tr": 2}
    analysis = {
        "methods": ["edges-svm"],
        "cv": {"outer": 3, "inner": 2},
        "permutations": 0,
    } | analysis
    return {
        "output": "out",
        "cohorts": {"c": cohort},
        "analyses": {"a": {"cohort": "c", "contrasts": [["patient", "control"]], **analysis}},
        "figures": {"formats": ["png"], "dpi": 60},
    }


def study_for(config):
    """A study that has been planned without a problem."""
    return Plan(Study(config)).study


def run_order(order):
    """Clear a job's outputs as Snakemake would, and run it in this process."""
    for name in [*order.outputs.values(), receipt_file(order.name), log_file(order.name)]:
        path = Path(order.root, name)
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
    job.run(order)


def _permute_only_if_asked(config):
    for analysis in config.get("analyses", {}).values():
        analysis.setdefault("permutations", 0)


def run_here(config, target="all", without=()):
    """Bring results up to date without Snakemake, which is far quicker. Returns the jobs run.

    `without` names last steps to leave out, as the slow drawing of figures.
    """
    _permute_only_if_asked(config)
    schedule = schedule_of(Plan(Study(config)))
    names = [name for name in schedule.targets[target] if name in schedule.outdated]
    names = [name for name in names if name.partition("/")[0] not in without]
    for name in names:
        run_order(schedule.orders[name])
    return names


def snakemake(folder, config, *arguments, root=ROOT, command=None, succeeds=True):
    """Run the workflow in a folder, and return what it printed."""
    if not isinstance(config, str):
        _permute_only_if_asked(config)
    text = config if isinstance(config, str) else yaml.safe_dump(config, sort_keys=False)
    (folder / "study.yaml").write_text(text)
    command = command or [sys.executable, "-m", "snakemake", "--snakefile", root / "Snakefile"]
    cores = [] if "--cores" in arguments else ["--cores", "2"]
    done = subprocess.run(
        [*command, *arguments, *cores, "--configfile", "study.yaml"],
        cwd=folder,
        env={key: value for key, value in os.environ.items() if key != "PYTHONPATH"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
    return done.stdout


def jobs(printed):
    """How many jobs ran or would run, by rule and then by any method or subject."""
    found = Counter()
    for rule, body in re.findall(r"^(?:local)?rule (\w+):\n((?:    .*\n)+)", printed, re.MULTILINE):
        which = re.search(r"wildcards: .*?(?:method|subject)=([\w-]+)", body)
        found[f"{rule} {which[1]}" if which else rule] += 1
    del found["all"], found["evaluate"]
    return found
