"""The generic profile's status scripts, against stand-ins that print what the schedulers do."""

import os
import subprocess

import pytest

from builders import ROOT


def refusal(message):
    return f"echo '{message}' >&2; exit 1"


def in_history(*lines):
    finished = refusal("qstat: 12.pbs Job has finished, use -x or -H to obtain historical job")
    return f"[ $2 = -x ] || {{ {finished}; }}; " + "; ".join(f"echo '    {x}'" for x in lines)


# A job that the scheduler has forgotten counts as done, and Snakemake then looks for its receipt.
CASES = [
    ("pbs", {"qstat": "echo '    job_state = R'"}, "running"),
    ("pbs", {"qstat": "echo ' job_state = C'; echo ' exit_status = 0'"}, "success"),
    ("pbs", {"qstat": in_history("job_state = F", "Exit_status = 0")}, "success"),
    ("pbs", {"qstat": in_history("job_state = F", "Exit_status = 271")}, "failed"),
    ("pbs", {"qstat": in_history("job_state = F")}, "failed"),
    ("pbs", {"qstat": refusal("qstat: Unknown Job Id 12.pbs")}, "success"),
    ("pbs", {"qstat": refusal("qstat: cannot connect to server pbs (errno=111)")}, "running"),
    ("sge", {"qstat": "echo 'job_number: 12'"}, "running"),
    ("sge", {"qstat": "echo 'error reason    1: cannot chdir'"}, "failed"),
    ("sge", {"qstat": refusal("Following jobs do not exist: 12")}, "success"),
    ("sge", {"qstat": refusal("error: commlib error: got select error")}, "running"),
    ("lsf", {"bjobs": "[ $4 = 12 ] && echo PEND || echo EXIT"}, "running"),
    ("lsf", {"bjobs": "echo DONE"}, "success"),
    ("lsf", {"bjobs": "echo EXIT"}, "failed"),
    ("lsf", {"bjobs": refusal("Job <12> is not found")}, "success"),
    ("lsf", {"bjobs": refusal("LSF is down. Please wait ...")}, "running"),
]


@pytest.mark.parametrize(("scheduler", "commands", "expected"), CASES)
def test_only_a_job_that_may_still_run_is_waited_for(tmp_path, scheduler, commands, expected):
    for name, script in commands.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    job = "Job <12> is submitted to queue <short>." if scheduler == "lsf" else "12"
    printed = subprocess.check_output(
        [ROOT / f"profiles/generic/status-{scheduler}.sh", job],
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        text=True,
    )
    assert printed == f"{expected}\n"
