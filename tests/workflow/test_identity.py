"""Every number belongs to the config that ran."""

import copy
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from boldsift.commands.check import check
from boldsift.commands.clean import clean
from boldsift.errors import StudyError
from boldsift.planning.plan import Plan
from boldsift.planning.schedule import schedule_of
from boldsift.running import code, job, marks
from boldsift.settings.simulation import SimulatedSubject
from boldsift.signals.simulate import simulate_subject
from boldsift.sources.simulated import run_files
from boldsift.study.study import Study
from builders import ROOT, jobs, region_series, run_here, run_order, series_study, snakemake

CONTRAST = Path("out/analyses/a/patient_vs_control")
RELEASED = "70350f9"


@pytest.fixture
def config(here):
    config = series_study(here, audit=False)
    table = pd.read_csv("participants.tsv", sep="\t")
    covariates = np.random.default_rng(0).random((2, len(table)))
    table["framewise_displacement_mean"], table["framewise_displacement_max"] = covariates
    table.to_csv("participants.tsv", sep="\t", index=False)
    return config


def schedule_for(config):
    return schedule_of(Plan(Study(config)))


def predictions(config, through_snakemake=False):
    if through_snakemake:
        snakemake(Path(), config, "evaluate")
    else:
        run_here(config, "evaluate")
    return (CONTRAST / "predictions.tsv").read_text()


def with_analysis(config, **keys):
    return config | {"analyses": {"a": config["analyses"]["a"] | keys}}


@pytest.mark.parametrize(
    "change",
    [
        {"cohort": "noise"},
        {"bandpass": [0.1, 0.2]},
        {"adjust": {"regress": ["framewise_displacement_max"]}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_results_follow_an_edit_and_its_reversal(config, change):
    Path("noise").mkdir()
    for number in range(16):
        np.savetxt(f"noise/sub-{number:02d}.txt", region_series(100 + number))
    config["cohorts"]["noise"] = config["cohorts"]["c"] | {"timeseries": "noise/sub-{id}.txt"}
    first, through_snakemake = predictions(config), "cohort" in change
    assert predictions(with_analysis(config, **change), through_snakemake) != first
    assert predictions(config, through_snakemake) == first


def test_covariates_whose_names_start_alike_have_their_own_files(config):
    plain = config["analyses"].pop("a")
    for end in ("mean", "max"):
        config["analyses"][end] = plain | {"adjust": {"regress": f"framewise_displacement_{end}"}}
    run_here(config, "evaluate")
    assert len({path.read_text() for path in Path("out").glob("*/*/*/predictions.tsv")}) == 2


def test_planning_writes_nothing_under_the_results(config):
    def state():
        return {path: marks.Status.of(str(path)) for path in Path("out").rglob("*")}

    run_here(config, "evaluate")
    before, edited = state(), with_analysis(config, settings={"edges-svm": {"threshold": 0.5}})
    assert jobs(snakemake(Path(), edited, "evaluate", "--dry-run"))["train edges-svm"] == 1
    assert state() == before


def test_a_running_study_keeps_its_settings_when_the_config_changes(config):
    """The stand-in scheduler edits the config before each job, whose node reads the workflow."""
    expected = predictions(config)
    shutil.rmtree(CONTRAST / "edges-svm/votes")
    Path("out/.receipts/train/a/patient_vs_control/edges-svm/0.json").unlink()
    edited = with_analysis(config, settings={"edges-svm": {"threshold": 0.5}}) | {"output": "other"}
    Path("edited.yaml").write_text(yaml.safe_dump(edited))
    submit = "cp edited.yaml study.yaml; echo 1; bash >&2"
    cluster = [
        "--executor",
        "cluster-generic",
        "--cluster-generic-submit-cmd",
        submit,
        "--jobs",
        "1",
    ]
    printed = snakemake(
        Path(), config, "evaluate", *cluster, "--seconds-between-status-checks", "1"
    )
    assert "train edges-svm" in jobs(printed)
    assert (CONTRAST / "predictions.tsv").read_text() == expected
    assert not Path("other").exists()


def test_a_job_refuses_what_another_run_has_made_meanwhile(config):
    predictions(config)
    order = schedule_for(config).orders["metrics/a/patient_vs_control"]
    predictions(with_analysis(config, bandpass=[0.1, 0.2]))
    with pytest.raises(SystemExit, match="not those that this run planned"):
        run_order(order)


def test_a_job_refuses_a_file_or_code_that_changed_after_planning(config, monkeypatch):
    first, second = list(schedule_for(config).orders.values())[:2]
    changed = next(iter(first.sources))
    np.savetxt(changed, region_series(99))
    with pytest.raises(SystemExit, match=f"{changed} changed while the study ran"):
        run_order(first)
    monkeypatch.setattr(code, "last_edit", lambda: 0)
    monkeypatch.setattr(code, "code_digest", lambda files: "another")
    with pytest.raises(SystemExit, match="code changed while the study ran"):
        run_order(second)
    assert {first.name, second.name} <= schedule_for(config).outdated


def test_a_dangling_link_is_refused_by_name(config):
    predictions(config)
    Path("series/sub-05.txt").unlink()
    Path("series/sub-05.txt").symlink_to("nowhere")
    with pytest.raises(StudyError, match=r"subject sub-05: series/sub-05.txt is a link"):
        run_here(config)


def test_swapped_files_of_one_size_and_time_are_read_again(config):
    first, second = paths = Path("series/sub-00.txt"), Path("series/sub-01.txt")
    for number, path in enumerate(paths):
        np.savetxt(path, 20 + region_series(number), "%.5f")
        os.utime(path, (1e9, 1e9))
    before = predictions(config)
    for old, new in ((first, "aside"), (second, first), ("aside", second)):
        Path(old).rename(new)
    assert predictions(config) != before


def test_inputs_may_be_dated_ahead_or_lie_in_a_folder_with_braces(config):
    Path("series").rename("data {old}")
    config["cohorts"]["c"]["timeseries"] = "data {old}/sub-{id}.txt"
    config["analyses"] = {}
    for path in ("participants.tsv", "data {old}/sub-03.txt"):
        os.utime(path, (time.time() + 7200,) * 2)
    snakemake(Path(), config)
    assert schedule_for(config).outdated == set()


def test_lost_results_come_back_and_nothing_else_runs(config):
    predictions(config)
    expected = {path: path.read_bytes() for path in Path("out/cohorts/c/sub-01").iterdir()}
    shutil.rmtree("out/cohorts/c/sub-01")
    (CONTRAST / "folds.npz").unlink()
    (CONTRAST / "metrics.tsv").write_text("saved by a spreadsheet")
    ran = jobs(snakemake(Path(), config, "evaluate"))
    assert sorted(name.rstrip("_0123456789") for name in ran) == ["folds", "metrics", "read_series"]
    assert {path: path.read_bytes() for path in expected} == expected
    assert not jobs(snakemake(Path(), config, "evaluate", "--dry-run"))


def test_a_forced_rule_takes_what_follows_it_along(config):
    predictions(config)
    forced = jobs(snakemake(Path(), config, "evaluate", "--dry-run", "--forcerun", "train"))
    assert set(forced) == {"train edges-svm", "gather edges-svm", "metrics"}


def test_extraction_depends_on_no_config_and_no_plan(here):
    config = {"cohorts": {"c": {"simulate": {"groups": {"a": 1, "b": 1}}}}}
    reached = code.reached_files(Plan(Study(config)).jobs["extract/c/sub-1001"].code_files)
    assert {"extract.py", "falff.py"} <= {path.name for path in reached}
    assert not {"config", "planning"} & {path.parent.name for path in reached}


def test_the_digest_of_code_is_the_same_on_every_python(tmp_path):
    text = 'def f(x: int = 1):\n    """Words."""\n    return f"{x:>{x}}é" + ""  # why\n'
    digests = []
    for name, source in enumerate([text, text.replace("Words", "Other"), text.replace("1", "2")]):
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
        digests.append(code.code_digest((str(tmp_path / f"{name}.py"),)))
    assert digests[0] == digests[1] != digests[2]
    assert digests[0] == "41895a4a291db652"  # as on Python 3.11, 3.12 and 3.13


def test_parsing_is_kept_between_runs_and_a_damaged_record_of_it_does_no_harm(here, monkeypatch):
    def digest_in_a_new_run(text):
        Path("module.py").write_text(text)
        monkeypatch.setattr(code, "_parsed", {})
        code._inspect.cache_clear()
        with code.parsing_kept_in(Path("kept.json")):
            return code._inspect(Path("module.py"))[0]

    first = digest_in_a_new_run("x = 1")
    assert digest_in_a_new_run("x = 2") != first
    with monkeypatch.context() as unable:
        unable.setattr(code, "_describe", None)
        assert digest_in_a_new_run("x = 1") == first
    Path("kept.json").write_text("{")
    assert digest_in_a_new_run("x = 1") == first


def test_provenance_gives_the_versions_that_computed_the_results(config, monkeypatch):
    now = job.installed_versions()
    with monkeypatch.context() as earlier:
        earlier.setattr(job, "installed_versions", lambda: now | {"numpy": "1.0"})
        run_here(config, "evaluate")
    assert "train" not in " ".join(run_here(config))
    provenance = json.loads(Path("out/provenance.json").read_text())
    assert provenance["versions"]["numpy"] == f"1.0, {now['numpy']}"
    by_numpy = {each["versions"]["numpy"]: each["steps"] for each in provenance["jobs"]}
    assert "train" in by_numpy["1.0"]
    assert "train" not in by_numpy[now["numpy"]]


def test_leftovers_are_named_and_removed_when_asked_but_for_models(config):
    wider = with_analysis(config, methods=["edges-svm", "edges-ttest"])
    wider["analyses"]["b"] = config["analyses"]["a"]
    run_here(wider, "evaluate")
    Path("out/analyses/b/notes.txt").write_text("the user's")
    config["cohorts"]["c"]["exclude"] = {"ids": ["sub-03"]}
    run_here(config, "evaluate")
    left = [
        "out/analyses/a/patient_vs_control/edges-ttest",
        "out/analyses/b",
        "out/cohorts/c/sub-03",
    ]
    assert f"no longer makes {', '.join(left)}" in check(config)[0][-1]
    before = sorted(Path("out").rglob("*"))
    assert [line.strip() for line in clean(config, delete=False, models=False)[1:4]] == left
    assert sorted(Path("out").rglob("*")) == before

    def remaining():
        return sorted(path.name for each in left for path in Path(each).rglob("*.*"))

    clean(config, delete=True, models=False)
    assert remaining() == ["model.zip", "model.zip", "notes.txt"]
    model = "out/analyses/b/patient_vs_control/edges-svm/model.zip"
    clean(config | {"predictions": {"p": {"model": model, "cohort": "c"}}}, True, models=True)
    assert remaining() == ["model.zip", "notes.txt"]
    assert Path(model).exists()
    assert run_here(config, "evaluate") == []


def test_a_results_folder_of_the_released_version_is_brought_up_to_date(config, tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the git history")
    released = tmp_path_factory.mktemp("released")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(released, filter="data")
    earlier = with_analysis(config, settings={"edges-svm": {"threshold": 0.5}})
    snakemake(Path(), earlier, "evaluate", root=released)
    updated = predictions(config, through_snakemake=True)
    clean(config, delete=True, models=False)
    assert not Path("out/.stamps").exists()
    shutil.rmtree("out")
    assert updated == predictions(config)


OPENED = []


def note_opened(event, arguments):
    if event == "open" and OPENED and isinstance(arguments[0], str | Path):
        OPENED[-1].append((os.path.normpath(arguments[0]), bool(arguments[2] & os.O_ACCMODE)))


sys.addaudithook(note_opened)


def files_opened_by(work):
    """Each file below the working directory, and whether it was opened to write."""
    OPENED.append([])
    try:
        work()
    finally:
        opened = OPENED.pop()
    below = [(Path(path).absolute(), writes) for path, writes in opened]
    return [
        (path.relative_to(Path.cwd()), writes)
        for path, writes in below
        if path.is_relative_to(Path.cwd()) and path.suffix != ".py"  # numba looks for sources
    ]


def test_planning_again_opens_no_series_and_reads_only_the_ends_of_a_touched_scan(config):
    run_here(config, "features")
    opened = files_opened_by(lambda: schedule_for(config))
    assert not [path for path, _ in opened if path.parts[0] == "series"]
    Path("scan.nii.gz").write_bytes(bytes(marks.READ_WHOLE))
    whole = marks.identity("scan.nii.gz", marks.Status.of("scan.nii.gz"))
    Path("scan.nii.gz").write_bytes(bytes(marks.READ_WHOLE - 8) + b"a new CRC"[:8])
    assert marks.identity("scan.nii.gz", marks.Status.of("scan.nii.gz")) != whole


def test_jobs_open_only_the_files_that_they_declare(config):
    for number in range(8):
        id_ = f"sub-{number:02d}"
        simulate_subject(
            SimulatedSubject(id_, 1, number % 2, 2, 12, 60, run_files(id_)), Path("scans")
        )
    quick = config["analyses"]["a"] | {"cv": {"outer": 2, "inner": 2}}
    scans = {"participants": "participants.tsv", "fmriprep": "scans"}
    config["cohorts"]["scans"] = scans | {"exclude": {"max_translation": None}}
    config["cohorts"]["invented"] = {"simulate": {"groups": {"a": 1, "b": 1}, "voxel_size": 12}}
    adjusted = quick | {"adjust": {"regress": "framewise_displacement_max"}}
    config["analyses"] = {
        "hts": quick | {"cohort": "scans", "paper": "hts", "methods": ["falff-ttest"]},
        "n2en": adjusted | {"paper": "n2en", "methods": ["edges-n2en"], "permutations": 1},
        "auto": quick | {"methods": ["auto"]},
        "ssn": copy.deepcopy(adjusted) | {"paper": "ssn", "methods": ["ssn-pca"], "audit": True},
    }
    model = "out/analyses/hts/patient_vs_control/falff-ttest/model.zip"
    config["predictions"] = {"p": {"model": model, "cohort": "scans"}}
    for order in schedule_for(config).orders.values():
        written = {Path("out", path) for path in order.outputs.values()}
        written |= {Path(f"out/logs/{order.name}.log"), Path(f"out/.receipts/{order.name}.json")}
        read = {Path("out", path) for paths in order.inputs.values() for path in paths}
        read |= {Path(f"out/.receipts/{name}.json") for name in order.upstream}
        read |= set(map(Path, order.sources))
        for path, writes in files_opened_by(lambda order=order: run_order(order)):
            declared = written if writes else written | read
            assert declared & {path, *path.parents}, (order.name, path)
