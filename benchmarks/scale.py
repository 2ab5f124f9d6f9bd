"""Planning, reading and a whole study at 200 and 2,000 people of region series, on two cores."""

import harness  # noqa: F401  # isort: skip

import tempfile
from pathlib import Path

from cohorts import job_costs, run_workflow, write_study

METHODS = ["auto", "edges-svm", "edges-ttest", "falff-lasso", "pc-pca"]

if __name__ == "__main__":
    for people in (200, 2000):
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write_study(folder, people, 116, methods=METHODS, cv={"outer": 5, "inner": 3})
            planning = run_workflow(folder, "--dry-run")
            reading = run_workflow(folder, "results/cohorts/c/subjects.tsv")
            features, rest = run_workflow(folder, "features"), run_workflow(folder)
            log, (_, peak) = max(job_costs(folder / "results").items(), key=lambda job: job[1][1])
            print(
                f"{people} people: planning {planning:.1f} s, reading {reading:.1f} s, features "
                f"{features:.1f} s, fitting and report {rest:.0f} s; "
                f"{1000 * (reading + features + rest) / people:.0f} ms a person. Largest job: "
                f"{peak} MB ({log.parts[0]}). Nothing to do: {run_workflow(folder):.1f} s.",
                flush=True,
            )
