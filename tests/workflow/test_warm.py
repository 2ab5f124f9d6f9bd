"""Local jobs fork from one process, which must behave as fresh ones would."""

import os
import sys
from pathlib import Path

import pytest

from builders import series_study, snakemake

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its jobs")

MODEL = """
import os
from pathlib import Path
from sklearn.dummy import DummyClassifier

class Dying(DummyClassifier):
    def fit(self, X, y):
        command = Path(f"/proc/{os.getppid()}/cmdline").read_text()
        Path("parent").write_text(f"{os.getppid()} {command}")
        os.kill(os.getpid(), 9)
"""


def test_a_killed_job_is_named_and_the_warm_process_ends_with_its_run(here):
    Path("mine.py").write_text(MODEL)
    config = series_study(here, methods=["dying", "edges-svm"], audit=False, covariates=False)
    config["pipelines"] = {"dying": {"features": "pearson", "model": "mine.Dying"}}
    printed = snakemake(here, config, "evaluate", succeeds=False)
    assert "/dying/0 was killed, perhaps for lack of memory" in printed
    assert Path("out/analyses/a/patient_vs_control/edges-svm/predictions.tsv").exists()

    parent, command = Path("parent").read_text().split(" ", 1)
    assert "boldsift.running.warm" in command
    # It held the run's output open, so it has ended; but it may not have been reaped yet.
    assert not os.access(f"/proc/{parent}/cwd", os.F_OK)
