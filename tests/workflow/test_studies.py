"""Whole studies, as users run them."""

import json
import shutil

import nibabel
import numpy as np
import pandas as pd
import pytest
import yaml

import yardsticks
from boldsift.formats.images import read_volume
from boldsift.signals.atlas import load_atlas
from builders import DATA, ROOT, needs_data, series_study, snakemake

BASELINES = ["edges-n2en", "edges-svm", "tangent-logistic"]


def table(path):
    return pd.read_csv(path, sep="\t", dtype={"id": str})


def test_results_are_the_same_for_any_cores_blocks_and_row_order(tmp_path):
    config = series_study(tmp_path, methods=BASELINES)
    snakemake(tmp_path, config, "evaluate", "--cores", "1")
    header, *rows = (tmp_path / "participants.tsv").read_text().splitlines(keepends=True)
    (tmp_path / "participants.tsv").write_text("".join([header, *reversed(rows)]))
    config["analyses"]["a"]["blocks"] = 2
    snakemake(tmp_path, config | {"output": "other folder"}, "evaluate", "--cores", "3")
    for name in ("predictions.tsv", "metrics.tsv"):
        first, second = (
            next((tmp_path / out).glob(f"analyses/a/*/{name}")) for out in ("out", "other folder")
        )
        assert first.read_text() == second.read_text()
    assert not (tmp_path / "out/cohorts/simulated").exists()


def test_names_stay_text_and_errors_have_no_traceback(tmp_path):
    config, name = series_study(tmp_path), '=<b>&"x$_$/..'
    config["cohorts"]["c"]["groups"] = {name: ["patient"], "control": ["control"]}
    printed = snakemake(tmp_path, config, succeeds=False)
    assert "no group 'patient'" in printed
    assert "Traceback" not in printed
    config["analyses"]["a"]["contrasts"] = [[name, "control"]]
    snakemake(tmp_path, config)
    page = (tmp_path / "out/index.html").read_text()
    assert "=&lt;b&gt;&amp;&#34;x" in page
    assert "<b>&" not in page
    (predictions,) = tmp_path.glob("out/analyses/a/*_vs_control/predictions.tsv")
    assert set(table(predictions).group) == {"'" + name, "control"}


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    spec = {"groups": {"patient": 9, "control": 9}, "effect": 2.5, "voxel_size": 9}
    snakemake(folder, {"output": "out", "cohorts": {"c": {"simulate": spec}}})
    return folder / "out/cohorts/c"


def test_planted_effects_are_recovered_from_the_derivatives(simulated):
    truth = json.loads((simulated / "simulated/truth.json").read_text())
    atlas, ids = load_atlas("aal116"), list(truth["severity"])
    severity = [truth["severity"][id_] for id_ in ids]
    for planted in truth["bands"]:
        maps = [
            read_volume(next(simulated.glob(f"{i}/*{planted['band']}_boldmap.nii.gz"))) for i in ids
        ]
        inside = atlas.regions_at(maps[0].grid.positions()) == atlas.find(planted["region"])
        means = [each.on(each.grid)[inside].mean() for each in maps]
        assert np.sign(planted["change"]) * np.corrcoef(means, severity)[0, 1] > 0.7
    series = [table(next(simulated.glob(f"{id_}/*_timeseries.tsv"))) for id_ in ids]
    for planted in truth["edges"]:
        edge = [each[planted["regions"]].corr().iloc[0, 1] for each in series]
        assert np.sign(planted["change"]) * np.corrcoef(edge, severity)[0, 1] > 0.6
    for planted in truth["networks"]:
        inside = [name for name in atlas.names if name.startswith(tuple(planted["regions"]))]
        cohesion = [np.nanmean(each[inside].corr().to_numpy()) for each in series]
        assert np.sign(planted["change"]) * np.corrcoef(cohesion, severity)[0, 1] > 0.6
    assert "simulated data" in (simulated.parents[1] / "index.html").read_text()


def test_the_bold_source_takes_several_runs_and_refuses_native_space(simulated, tmp_path):
    for subject, name in (("1001", "a_run-1"), ("1002", "a_run-2"), ("2001", "b_run-1")):
        for source, ending in (("*_bold.nii.gz", ".nii.gz"), ("*.tsv", ".tsv")):
            path = next(simulated.glob(f"simulated/sub-{subject}/func/{source}"))
            shutil.copy(path, tmp_path / f"{name}{ending}")
    (tmp_path / "people.csv").write_text("participant_id,group\na,x\nb,y\n")
    cohort = {"participants": "people.csv", "bold": "{id}_run-*.nii.gz", "confounds": "{id}_*.tsv"}
    config = {"output": "out", "cohorts": {"c": cohort | {"exclude": {"max_translation": None}}}}
    snakemake(tmp_path, config, "features")
    subjects = table(tmp_path / "out/cohorts/c/subjects.tsv")
    assert subjects[["runs", "volumes", "tr"]].values.tolist() == [[2, 340, 2], [1, 170, 2]]
    assert (
        tmp_path / "out/cohorts/c/sub-a/sub-a_run-2_stat-falff_desc-slow5_boldmap.json"
    ).exists()

    scan = nibabel.load(tmp_path / "b_run-1.nii.gz")
    tilt = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(x=0.2))
    tilted = nibabel.Nifti1Image(scan.get_fdata(), tilt @ scan.affine, scan.header)
    nibabel.save(tilted, tmp_path / "b_run-1.nii.gz")
    config["analyses"] = {"a": {"cohort": "c", "contrasts": [["x", "y"]], "methods": "edges-svm"}}
    assert "not in MNI space" in snakemake(tmp_path, config, "features", succeeds=False)


@needs_data
def test_the_real_native_run_gets_the_yardsticks_falff_and_no_regions(tmp_path):
    (tmp_path / "people.csv").write_text("participant_id,group\nRAPIDTIDETEST,control\n")
    bold, mask = (str(DATA / f"bold/sub-{{id}}{end}.nii.gz") for end in ("", "_brainmask"))
    cohort = {"participants": "people.csv", "bold": bold, "mask": mask}
    snakemake(tmp_path, {"cohorts": {"c": cohort}})
    (folder,) = tmp_path.glob("results/cohorts/c/sub-*/")
    assert not list(folder.glob("*.tsv"))
    scan, inside = (
        nibabel.load(path.format(id="RAPIDTIDETEST")).get_fdata() for path in (bold, mask)
    )
    ours = nibabel.load(next(folder.glob("*slow4_boldmap.nii.gz"))).get_fdata()[inside > 0]
    np.testing.assert_allclose(ours, yardsticks.falff(scan[inside > 0].T[10:], 1.5)[1], atol=1e-5)


@needs_data
def test_michigan_is_near_its_known_auc_and_at_chance_when_shuffled(tmp_path):
    (tmp_path / "data").symlink_to(DATA)
    config = yaml.safe_load((ROOT / "examples/michigan.yaml").read_text())
    config["analyses"] = {
        "a": {"cohort": "michigan", "contrasts": [["autism", "control"]], "methods": BASELINES}
    }
    snakemake(tmp_path, config, "evaluate", "features")
    results = tmp_path / "results/michigan"
    metrics = results / "analyses/a/autism_vs_control/metrics.tsv"
    assert table(metrics).set_index("method").auc["tangent-logistic"] == pytest.approx(
        0.78, abs=0.05
    )
    subjects = table(results / "cohorts/michigan/subjects.tsv").set_index("id")
    assert subjects.included.sum() == 98
    assert "same data as 50279" in subjects.reason["50286"]

    people = pd.read_csv(tmp_path / config["cohorts"]["michigan"]["participants"])
    used = people.SUB_ID.astype(str).isin(subjects.index[subjects.included])
    people.loc[used, "DX_GROUP"] = np.random.default_rng(0).permutation(people.DX_GROUP[used])
    people.to_csv(tmp_path / "shuffled.csv")
    config["cohorts"]["michigan"]["participants"] = "shuffled.csv"
    snakemake(tmp_path, config, "evaluate")
    assert table(metrics).auc.between(0.3, 0.68).all()
