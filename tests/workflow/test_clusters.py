"""The profiles, use as a module, and installs that many jobs share."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from numba.core.caching import IndexDataCacheFile

from boldsift.planning import resources
from boldsift.planning.plan import Plan
from boldsift.planning.schedule import schedule_of
from boldsift.solvers import compiled, svm, svm_pairwise
from builders import ROOT, jobs, series_study, snakemake, study_for

SNAKEMAKE = [sys.executable, "-m", "snakemake"]
WORKFLOW = [*SNAKEMAKE, "--snakefile", ROOT / "Snakefile"]
PREDICTIONS = "analyses/a/patient_vs_control/predictions.tsv"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clusters")
    config = series_study(folder, methods=["edges-n2en", "edges-svm"], audit=False)
    snakemake(folder, config, "evaluate", "--profile", ROOT / "profiles/local")
    return folder, config, (folder / "out" / PREDICTIONS).read_text()


@as_root
@pytest.mark.skipif(not shutil.which("slurmctld"), reason="needs Slurm")
def test_a_real_slurm_gives_the_local_predictions(local):
    folder, config, expected = local
    command = ["timeout", "-k", "10", "500", "bash", Path(__file__).with_name("with_slurm.sh")]
    quick = [
        "--slurm-init-seconds-before-status-checks",
        "1",
        "--seconds-between-status-checks",
        "1",
    ]
    profile = ["--profile", ROOT / "profiles/slurm", "--cores", "4", *quick]
    snakemake(
        folder, config | {"output": "slurm"}, "evaluate", *profile, command=command + WORKFLOW
    )
    assert (folder / "slurm" / PREDICTIONS).read_text() == expected
    submitted = (folder / "slurm-jobs.txt").read_text().splitlines()
    assert all(
        "JobState=COMPLETED" in job and "TimeLimit=UNLIMITED" not in job for job in submitted
    )
    assert 3 < len(submitted) < len(list(folder.glob("slurm/logs/**/*.log"))) / 2


def test_the_generic_profile_submits_with_memory_and_time(local, tmp_path, monkeypatch):
    folder, config, expected = local
    (tmp_path / "qsub").write_text(
        '#!/bin/bash\necho "$@" >> asked.txt\nbash "${@: -1}" >&2\necho $$\n'
    )
    (tmp_path / "qstat").write_text("#!/bin/sh\necho '    Exit_status = 0'\n")
    for command in ("qsub", "qstat"):
        (tmp_path / command).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    profile = ["--profile", ROOT / "profiles/generic", "--seconds-between-status-checks", "1"]
    snakemake(folder, config | {"output": "pbs"}, "evaluate", *profile)
    assert (folder / "pbs" / PREDICTIONS).read_text() == expected
    asked = (folder / "asked.txt").read_text().splitlines()
    assert all(re.search(r"ncpus=[1-4]:mem=\d{3,4}mb -l walltime=\d{3,5} ", line) for line in asked)
    assert len(asked) < len(list(folder.glob("pbs/logs/**/*.log"))) / 2


def test_it_runs_as_a_module_of_another_workflow(local):
    folder, config, expected = local
    (usage,) = re.findall(
        r"```snakemake\n(.*?)```", (ROOT / "docs/clusters.md").read_text(), re.DOTALL
    )
    (folder / "Snakefile").write_text(usage.replace("path/to/boldsift", str(ROOT)))
    config = config | {"output": "module"}
    snakemake(folder, config, "boldsift_evaluate", command=SNAKEMAKE)
    assert (folder / "module" / PREDICTIONS).read_text() == expected
    assert not jobs(snakemake(folder, config, "boldsift_evaluate", "-n", command=SNAKEMAKE))


# As a job writes its receipt, this counts the threads that libraries have started.
COUNT_THREADS = """
import os, sys, threading

def count(event, arguments):
    if event == "open" and ".receipts" in str(arguments[0]) and arguments[1] == "w":
        native = len(os.listdir("/proc/self/task")) - threading.active_count()
        print("threads", native, file=sys.stderr)

sys.addaudithook(count)
"""


def test_no_job_uses_more_than_its_one_thread(tmp_path, monkeypatch):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "sitecustomize.py").write_text(COUNT_THREADS)
    config = series_study(tmp_path, 12, methods=["edges-n2en", "falff-lasso"])
    printed = snakemake(tmp_path, config, command=["env", f"PYTHONPATH={tmp_path}", *WORKFLOW])
    counts = re.findall(r"threads (\d+)", printed)
    assert len(counts) > 15
    assert set(counts) == {"0"}


@as_root
def test_a_read_only_install_runs(local, tmp_path):
    folder, config, expected = local
    copy = tmp_path / "workflow"
    shutil.copytree(
        ROOT / "scripts", copy / "scripts", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("rules", "profiles", "envs"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "Snakefile", copy)
    locked = ["unshare", "--mount", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', copy]
    command = [*locked, "env", f"XDG_CACHE_HOME={tmp_path}", *SNAKEMAKE, "-s", copy / "Snakefile"]
    snakemake(folder, config | {"output": "locked"}, "evaluate", command=command)
    assert (folder / "locked" / PREDICTIONS).read_text() == expected
    assert list(tmp_path.glob("numba/**/*.nbc"))


def test_variants_compiled_at_the_same_moment_keep_their_own_files(tmp_path):
    assert isinstance(svm_pairwise.ascend._cache._cache_file, compiled._KeyedFiles)
    indexes = [IndexDataCacheFile(str(tmp_path), "f", (0, 0)) for _ in range(2)]
    first, second = map(compiled._KeyedFiles, indexes)
    for files, key in ((first, "one processor"), (second, "another")):
        files.save(key, key.upper())
    assert second.load("one processor") == "ONE PROCESSOR"
    assert first.load("a third") is None


RENAMED = "from numba.core.caching import IndexDataCacheFile as files; del files._load_data"


@pytest.mark.parametrize("change", ["import os; os.environ['NUMBA_DISABLE_JIT'] = '1'", RENAMED])
def test_solvers_run_without_numbas_compiler_or_its_private_cache(change):
    code = "import numpy as n; from boldsift.solvers import svm"
    code += "; print(svm.fit(n.eye(4), n.arange(4) < 2)[0].round(3).tolist())"
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{change}; {code}"], cwd=ROOT / "scripts"
    )
    assert printed.decode().strip() == str(
        svm.fit(np.eye(4), np.arange(4) < 2)[0].round(3).tolist()
    )


def test_compiled_code_is_loaded_and_not_compiled_again():
    svm.fit(np.eye(4), np.arange(4) < 2)
    code = "import numpy as n; from boldsift.solvers import svm; svm.fit(n.eye(4), n.arange(4) < 2)"
    code += "; from boldsift.solvers.svm_pairwise import ascend; assert ascend.stats.cache_hits"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT / "scripts")


def test_requests_follow_the_data_and_grow_on_retry():
    def asked(people, attempt):
        config = yaml.safe_load((ROOT / "config.yaml").read_text())
        config["cohorts"]["simulated"]["simulate"]["groups"] |= {
            "patient": people,
            "control": people,
        }
        orders = schedule_of(Plan(study_for(config))).orders
        order = orders["train/baseline/patient_vs_control/tangent-logistic/0"]
        return np.array([ask(order, attempt) for ask in (resources.megabytes, resources.minutes)])

    assert (asked(900, 1) > 2 * asked(20, 1)).all()
    assert (asked(20, 3) == 4 * asked(20, 1)).all()
