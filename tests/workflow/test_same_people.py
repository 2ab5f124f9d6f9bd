"""One person under several ids, and scans of unequal length, must not pass for a diagnosis."""

from dataclasses import replace
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd
import pytest

from boldsift.commands.check import check
from boldsift.evaluation.folds import make_folds
from boldsift.evaluation.shuffling import Shuffler
from boldsift.lengths import Length, equal_lengths
from boldsift.settings.fitting import Member
from boldsift.settings.simulation import SimulatedSubject
from boldsift.signals.revisits import revisits
from boldsift.signals.runs import Run
from boldsift.signals.simulate import simulate_subject
from boldsift.sources.simulated import run_files
from builders import DATA, design_for, folds_for, included, needs_data, people, run_here
from methods.cohorts import loop_for, small_features

CONTRAST = Path("results/analyses/a/patient_vs_control")
MODEL = str(CONTRAST / "edges-svm/model.zip")


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def visit(person, number, regions=60):
    return noise([person, number], 200, regions) @ (
        np.eye(regions) + 0.1 * noise(person, regions, regions)
    )


def table(path):
    return pd.read_csv(path, sep="\t")


def write_cohort(name, series, groups, **columns):
    Path(name).mkdir()
    ids = [f"{name}{at:02d}" for at in range(len(series))]
    for id_, values in zip(ids, series):
        np.save(f"{name}/{id_}.npy", values)
    pd.DataFrame({"participant_id": ids, "group": groups} | columns).to_csv(
        f"{name}.csv", index=False
    )
    keys = {"participants": f"{name}.csv", "timeseries": name + "/{id}.npy", "tr": 2}
    return keys | {"orientation": "time-by-regions", "columns": {role: role for role in columns}}


def study(cohort, method="edges-svm", **more):
    analysis = {"cohort": "c", "contrasts": [["patient", "control"]], "methods": [method]}
    analysis |= {"cv": {"outer": 4, "inner": 2}, "audit": False}
    figures = {"formats": ["png"], "dpi": 50}
    return {"cohorts": {"c": cohort} | more, "analyses": {"a": analysis}, "figures": figures}


def auc_of(config):
    run_here(config, "evaluate")
    return table(CONTRAST / "metrics.tsv").auc[0]


@pytest.mark.parametrize("declared", [True, False])
def test_a_persons_visits_share_a_fold(here, declared):
    series = [visit(at // 3, at) for at in range(60)]
    columns = {"person": np.arange(60) // 3} if declared else {}
    config = study(write_cohort("s", series, np.repeat(["control", "patient"], 30), **columns))
    assert auc_of(config) < 0.8
    folds = table(CONTRAST / "folds.tsv").sort_values("id").fold.to_numpy().reshape(20, 3)
    assert (folds == folds[:, :1]).all()
    run_here(config)
    summary = Path("results/index.html").read_text().partition("</section>")[0]
    assert ("may be one person (s00 and s01 and s02" in summary) != declared
    assert ("with 60 scans" in summary) == declared


def test_shuffling_gives_all_of_a_persons_rows_one_label():
    rows = {
        f"{at:02d}": Member(at // 2 % 3 == 0, family=f"F{at // 4}", person=f"P{at // 2}")
        for at in range(24)
    }
    shuffler = Shuffler.of(folds_for(rows, 2, 2), [0])
    labels = np.array([shuffler.shuffled(number).labels for number in range(9)])
    assert (labels[:, ::2] == labels[:, 1::2]).all()
    assert len(np.unique(labels, axis=0)) > 5


def test_a_revisit_at_another_site_never_trains_the_model_that_scores_its_twin():
    listed = people(16, sites=2)
    matched = included(listed) | {"000": "000", "002": "000"}
    assert listed["000"].site != listed["002"].site
    folds = make_folds(matched, design_for(listed, outer="site"), final=True)
    assert len(folds) == 2
    for fold, twin in enumerate((2, 0)):
        training, held_out = folds.split(fold)
        assert len(held_out) == 8
        assert set(range(16)) - {*training, *held_out} == {twin}
    assert len(folds.split(2)[0]) == 16

    trained = []
    loop = loop_for(
        "edges-ttest", small_features("edges-ttest", 16), replace(folds, inner=folds.inner[:1])
    )
    trial = loop.method.trial
    loop.method.trial = lambda rows, *more: trained.extend(rows) or trial(rows, *more)
    loop.tune()
    assert set(trained) == set(folds.split(0)[0])


def test_ten_visits_each_are_all_found():
    sets = revisits(as_runs([visit(at // 10, at) for at in range(80)]), {})
    assert sets == [[f"{at:03d}" for at in range(first, first + 10)] for first in range(0, 80, 10)]


def as_runs(series):
    names = [str(at) for at in range(series[0].shape[1])]
    return [
        Run(f"{at:03d}", "", 2, {}, regions=names, series=each) for at, each in enumerate(series)
    ]


def test_a_cluster_of_alike_strangers_swallows_nobody_else():
    series = [visit(0 if at < 16 else at, at) for at in range(160)]
    sets = revisits(as_runs(series), {})
    assert 1 < max(map(len, sets)) <= 12
    assert sum(int(id_) >= 16 for ids in sets for id_ in ids) <= 2


@needs_data
def test_real_half_scans_are_paired_and_few_strangers_are():
    whole = [np.loadtxt(path) for path in sorted(DATA.glob("abide/ho_unfiltered/NYU*"))[:90]]
    whole = [each for each in whole if each.std(0).all()]
    sets = revisits(
        as_runs([each[:80] for each in whole] + [each[-80:] for each in whole[:20]]), {}
    )
    pairs = [[f"{at:03d}", f"{len(whole) + at:03d}"] for at in range(20)]
    assert sum(pair in sets for pair in pairs) >= 18
    assert len(sets) <= 22


def test_a_scan_saved_again_at_another_precision_is_a_duplicate(here):
    series = [100 + 5 * noise(at, 120, 10) for at in range(6)]
    series.append(series[2].round(1)[:100])
    run_here({"cohorts": {"c": write_cohort("s", series, "patient")}}, "features")
    reasons = table("results/cohorts/c/subjects.tsv").reason
    assert reasons.dropna().to_dict() == {6: "duplicate: same data as s02"}


@pytest.mark.parametrize("declared", [True, False])
def test_revisits_of_the_training_set_are_no_new_people(here, declared):
    def cohort(name, persons, number):
        groups = [("control", "patient")[person % 2] for person in persons]
        columns = {"person": list(persons)} if declared else {}
        return write_cohort(name, [visit(person, number) for person in persons], groups, **columns)

    config = study(cohort("s", range(24), 1), later=cohort("t", range(14, 34), 2))
    run_here(config | {"predictions": {"p": {"model": MODEL, "cohort": "later"}}}, "evaluate")
    assert (
        table("results/predictions/p/predictions.tsv").in_training.tolist()
        == [True] * 10 + [False] * 10
    )
    assert table("results/predictions/p/metrics.tsv").n[0] == 10
    if declared:
        run_here(config | {"predictions": {"p": {"model": MODEL, "cohort": "later"}}})
        assert "On the 10 new people" in Path("results/index.html").read_text()


def test_a_scored_cohort_with_other_group_codes_is_refused(here):
    series = [visit(at, 0, regions=8) for at in range(16)]
    config = study(
        write_cohort("s", series, ["control", "patient"] * 8),
        later=write_cohort("t", series[:4], ["HC", "patient"] * 2),
    )
    (problem,) = check(config | {"predictions": {"p": {"model": MODEL, "cohort": "later"}}})[1]
    assert "has the groups HC, patient, and the model patient, control" in problem


def test_noise_of_two_lengths_is_at_chance_unless_the_key_is_off(here):
    series = [noise(at, 120 if at % 2 else 300, 30) for at in range(80)]
    config = study(write_cohort("s", series, ["control", "patient"] * 40), "edges-ttest")
    assert auc_of(config) < 0.7
    assert "the series of 40 people were cut short, by up to 180 volumes" in "".join(
        check(config)[0]
    )
    config["cohorts"]["c"]["equal_lengths"] = False
    assert auc_of(config) > 0.85
    run_here(config)
    assert "The groups differ in volumes (p &lt; 0.001)" in Path("results/index.html").read_text()


def test_lengths_are_equal_within_sites_in_runs_and_seconds():
    people = {f"a{at}": [Length(100, 2)] * (1 + 2 * (at % 2)) for at in range(10)}
    people |= {f"b{at}": [Length(90, 1), Length(400, 1)] for at in range(9)}
    people |= {"slow": [Length(300, 2), Length(50, 2)], "short": [Length(40, 1)]}
    kept = equal_lengths(people, {id_: "a" for id_ in people if id_.startswith("a")})
    assert (kept["a0"], kept["a1"]) == ([100], [100, 0, 0])
    assert (kept["b0"], kept["slow"], kept["short"]) == ([90, 400], [200, 45], [40])


def test_voxel_falff_is_that_of_the_cut_scan(here):
    for id_, volumes in (("sub-a", 70), ("sub-b", 70), ("sub-c", 140)):
        simulate_subject(SimulatedSubject(id_, 0, 0, 2, 12, volumes, run_files(id_)), Path("scans"))
    Path("people.csv").write_text("participant_id\na\nb\nc\n")
    config = {
        "cohorts": {
            "c": {"participants": "people.csv", "bold": "scans/sub-{id}/func/*_bold.nii.gz"}
        }
    }

    def falff():
        run_here(config, "features")
        return nibabel.load(next(Path("results").glob("**/sub-c*slow4*.nii.gz"))).get_fdata()

    cut, path = falff(), Path("scans", run_files("sub-c")["data"])
    nibabel.save(nibabel.load(path).slicer[..., :70], "short.nii.gz")
    Path("short.nii.gz").replace(path)
    np.testing.assert_allclose(cut, falff(), atol=1e-5)
