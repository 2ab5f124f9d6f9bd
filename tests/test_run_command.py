"""What `boldsift run` shows."""

import io
import os
import re
import signal
import subprocess
import sys

import pytest
import yaml

from boldsift.commands.run_events import Failure, job_errors
from boldsift.commands.stages import Stages
from builders import ROOT, jobs, run_here, series_study


def started(*arguments):
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    return subprocess.Popen(
        [sys.executable, "-c", code + "from boldsift.cli import main; main()", "run", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT / "scripts")},
        start_new_session=True,
    )


def boldsift_run(*arguments):
    process = started(*arguments)
    stdout, stderr = process.communicate()
    return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)


@pytest.fixture
def config(here):
    config = series_study(here, 12, audit=False, permutations=0)
    (here / "study.yaml").write_text(yaml.safe_dump(config))
    return config


def test_a_run_prints_its_stages_and_its_result_and_logs_the_rest(here, config):
    run_here(config, without=["page"])
    assert jobs(boldsift_run("study.yaml", "--dry-run").stdout) == {"page": 1}
    done = boldsift_run("study.yaml", "--cores", "1")
    assert re.fullmatch(r"Jobs to run: 1\nReporting done: 1 of 1 jobs, 0:0\S+\n", done.stderr)
    assert re.match(r"\na: patient vs control\n  .*SVM .*\n  AUC \d", done.stdout)
    assert done.stdout.endswith(f"Report: {here / 'out/index.html'}\n")
    logs = [log.read_text() for log in here.glob(".snakemake/log/*.boldsift.log")]
    assert jobs("".join(logs)) == {"page": 1}
    again = boldsift_run("--verbose", "--cores", "1", "--configfile", "study.yaml")
    assert "Nothing to be done" in again.stderr
    assert again.stdout == done.stdout


def test_a_failed_job_is_told_once_in_our_words(here, config):
    (here / "series/sub-07.txt").write_text("1.0 2.0\n" * 50 + "1.0 x\n")
    done = boldsift_run("study.yaml", "--cores", "1")
    (error,) = re.findall("^Error.*", done.stderr, re.MULTILINE)
    assert error.startswith("Error: cohort c: subject sub-07: series/sub-07.txt")
    assert len(done.stderr.splitlines()) <= 4
    assert (done.returncode, done.stdout) == (1, "")


def test_an_interrupted_run_blames_no_job(config):
    process = started("study.yaml", "--cores", "1")
    next(line for line in process.stderr if line.startswith("Reading done"))
    os.killpg(process.pid, signal.SIGINT)
    errors = [line for line in process.communicate()[1].splitlines() if line.startswith("Error")]
    assert errors == ["Error: the run was stopped. Run again to go on; finished work is kept."]


def test_a_mistake_in_the_config_comes_without_snakemakes_frames(here, config):
    config["analyses"]["a"]["methods"] = ["edges-svn"]
    (here / "study.yaml").write_text(yaml.safe_dump(config))
    assert boldsift_run("study.yaml", "--cores", "1").stderr == (
        "Error: analysis a: there is no method 'edges-svn'. Did you mean 'edges-svm'?\n"
    )


def test_jobs_that_fail_alike_share_a_line(tmp_path):
    crash = "Traceback (most recent call last):\n  File 'x.py'\nMemoryError\n"
    texts = {f"bad{at}": f"Error: subject s{at}: s{at}.nii is cut short.\n" for at in range(5)}
    texts |= {"crash1": crash, "crash2": crash, "beside": "Finished in 1 s.", "killed": ""}
    (tmp_path / "logs").mkdir()
    for name, text in texts.items():
        (tmp_path / f"logs/{name}.log").write_text(text)
    bad, crashed, killed = job_errors(
        [Failure(tmp_path / f"logs/{name}.log", "Its status is TIMEOUT.") for name in texts]
    )
    assert "The same for 5 people" in bad
    assert re.search(r"\(MemoryError\).*crash1.log and 1 more", crashed)
    assert killed == "killed stopped without a message. Its status is TIMEOUT."


def test_a_terminal_gets_a_bar_for_each_stage(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    stages = Stages(screen := Terminal(), alone=True)
    stages.start({"page": 1, "tune": 3, "train": 2, "read_series_1": 1, "all": 1})
    stages.finish_job("tune")
    stages.failures = 1
    stages.close()
    assert re.search(
        r"Reading.*0/1.*\nFitting.*━.*1/5.*\nReporting.*0/1.*\n.*1 failed", screen.getvalue()
    )
