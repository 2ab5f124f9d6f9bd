"""Saved models: every method's, reloaded and applied from another folder."""

import contextlib
import shutil
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from boldsift.commands.check import check
from boldsift.errors import StudyError
from boldsift.evaluation import saved
from boldsift.evaluation.scoring import Scale, tally
from boldsift.settings.recipes import NUMBER
from boldsift.storage import prefixed
from boldsift.study.methods import METHODS
from boldsift.study.model_files import FORMAT, read_description, read_model_arrays, write_model
from builders import (
    DATA,
    ROOT,
    folds_for,
    jobs,
    needs_data,
    people,
    region_series,
    run_here,
    series_study,
    snakemake,
)
from methods.cohorts import ADJUST, as_read, description_for, loop_for, small_features
from workflow.kept_models import EVERY_FORMAT, KEPT, write_cohorts

MODEL = "out/analyses/a/patient_vs_control/{}/model.zip"


def table(path):
    return pd.read_csv(path, sep="\t", dtype={"id": str})


@pytest.mark.parametrize("adjust", [None, ADJUST], ids=["plain", "adjusted"])
@pytest.mark.parametrize(
    "method", [name for name in METHODS if not name.startswith(("maps", "tables"))]
)
def test_a_reloaded_model_scores_as_the_one_in_memory(method, adjust, tmp_path):
    listed, features = people(16, sites=2), small_features(method, 24)
    loop = loop_for(
        method,
        features,
        folds_for(listed, 2, 2, final=True),
        adjust=adjust,
    )
    selections = loop.select([loop.tune()])
    model, setting = loop.train(selections)["2"], loop.settings[selections["2"]["candidate"]]
    described = description_for(method, setting, adjust, loop.folds.target)
    write_model(path := tmp_path / "model.zip", described, prefixed("model/", model), {})
    described = read_description(path)
    new = {name: each[16:] if each.shape[:1] == (24,) else each for name, each in features.items()}
    recipe = METHODS[method].recipe
    reloaded = saved.score(recipe, described, read_model_arrays(path), as_read(recipe, new), 8)
    votes = loop.method.vote(np.arange(16, 24), setting, model)
    np.testing.assert_allclose(reloaded, tally(Scale.from_arrays(model).apply(votes)), atol=1e-9)


def apply(model, cohort):
    wanted = {"p": {"model": str(model), "cohort": "c"}}
    try:
        run_here({"cohorts": {"c": cohort}, "predictions": wanted}, "evaluate")
    except SystemExit as refusal:
        raise StudyError(refusal) from None
    return table("results/predictions/p/predictions.tsv")


@pytest.mark.parametrize("model", EVERY_FORMAT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_kept_models_still_give_their_scores(here, model):
    cohorts, expected = write_cohorts(here, new=True), table(model.with_name("scores.tsv"))
    cohort = cohorts["tables" if "tables" in model.stem else "series"]
    column = {"several": "score_sibling", "number": "predicted"}.get(
        model.stem.split("_")[-1], "score"
    )
    if column == "score_sibling":
        cohort["columns"] = cohort["columns"] | {"group": "subtype"}
    scored = apply(model, cohort)
    np.testing.assert_allclose(scored[column], expected[model.stem], atol=2e-3, rtol=2e-3)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_each_format_has_a_kept_model_of_each_kind_of_features(version):
    kept = [each for each in map(read_description, EVERY_FORMAT) if each.format == version]
    kinds = {METHODS[each.method].features for each in kept}
    assert kinds >= {
        "falff",
        "tables",
        "correlations",
        "networks",
        "covariances",
        "covariates",
        "views",
    }


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"target": NUMBER}, "does not say what it predicts"),
        ({"covariates": [{"name": "age"}]}, "missing required field `text`"),
        ({"adjust": {"regress": 1}}, "adjust.regress"),
        ({"pipeline": {"model": "svm"}}, "half a pipeline"),
    ],
)
def test_a_model_that_does_not_describe_itself_is_refused(here, change, words):
    write_model("odd.zip", asdict(read_description(KEPT / "edges-svm.zip")) | change, {}, {})
    with pytest.raises(StudyError, match=words):
        read_description("odd.zip")


def test_a_model_that_does_not_fit_is_refused_with_the_difference(here):
    cohorts = write_cohorts(here, new=True)
    series = cohorts["series"]
    for name, cohort, message in [
        (
            "falff-hts",
            series | {"tr": 3},
            r"falff.bands .*\n.*falff.ceiling 0.25, and cohort c has 0.16",
        ),
        ("falff-hts", cohorts["tables"], "cannot run on the source 'tables'"),
        ("covariates-logistic", series | {"columns": {"sex": "site"}}, "knows sex as f, m"),
    ]:
        with pytest.raises(StudyError, match=message):
            apply(KEPT / f"{name}.zip", cohort)
    for regions, message in ((10, "needs the regions 11, 12"), (14, "has 14 regions")):
        for at, path in enumerate(here.glob("series/*")):
            np.savetxt(path, region_series(at, regions=regions))
        with pytest.raises(StudyError, match=message):
            apply(KEPT / "edges-svm.zip", series)


def test_someone_without_a_region_gets_no_score_and_changes_nobody_elses(here):
    cohort = write_cohorts(here, new=True)["series"]
    before, path = apply(KEPT / "tangent-logistic.zip", cohort), min(here.glob("series/*"))
    np.savetxt(path, np.loadtxt(path) * (np.arange(12) != 4))
    np.testing.assert_allclose(apply(KEPT / "tangent-logistic.zip", cohort).score, before.score[1:])
    assert (
        table("results/predictions/p/subjects.tsv").reason[0]
        == "no signal in the model's regions 5"
    )


def test_a_damaged_newer_or_pickled_model_is_refused(here):
    description = asdict(read_description(KEPT / "edges-svm.zip"))
    write_model("new.zip", description | {"format": FORMAT + 1}, {}, {})
    Path("cut.zip").write_bytes((KEPT / "edges-svm.zip").read_bytes()[:500])
    for name, message in (("new.zip", "Upgrade boldsift"), ("cut.zip", "cannot read the model")):
        with pytest.raises(StudyError, match=message):
            read_description(name)
    with zipfile.ZipFile(shutil.copy(KEPT / "edges-svm.zip", "code.zip"), "a") as archive:
        np.save(entry := archive.open("model/extra.npy", "w"), np.array([{}]))
        entry.close()
    with pytest.raises(StudyError, match="allow_pickle"):
        read_model_arrays("code.zip")


def test_a_model_names_nobody_and_scores_people_without_labels(tmp_path):
    config = series_study(tmp_path, methods=["edges-n2en"], audit=False)
    (tmp_path / "unknown.csv").write_text("participant_id\n00\n01\nx\n")
    np.savetxt(tmp_path / "series/sub-x.txt", region_series(99, patient=True))
    config["cohorts"]["new"] = config["cohorts"]["c"] | {"participants": "unknown.csv"}
    config["predictions"] = {"p": {"model": "./" + MODEL.format("edges-n2en"), "cohort": "new"}}
    assert check_in(tmp_path, config) == []
    snakemake(tmp_path, config)
    scored = table(tmp_path / "out/predictions/p/predictions.tsv")
    assert scored.in_training.tolist() == [True, True, False]
    assert scored.predicted.tolist() == ["control", "patient", "patient"]
    assert "not a diagnosis" in scored.note[0]
    assert not (tmp_path / "out/predictions/p/metrics.tsv").exists()
    assert "It was trained on 2 of them" in (tmp_path / "out/index.html").read_text()
    content = (tmp_path / MODEL.format("edges-n2en")).read_bytes()
    assert not any("sub-".encode(code) in content for code in ("ascii", "utf-32-le"))
    config["analyses"]["a"]["settings"] = {"edges-n2en": {"gamma2": 2}}
    assert jobs(snakemake(tmp_path, config, "-n"))["predict"] == 1


def check_in(folder, config):
    with contextlib.chdir(folder):
        return check(config)[1]


def test_patches_of_one_grid_score_scans_of_another(tmp_path):
    spec = {"groups": {"patient": 6, "control": 6}, "effect": 4, "voxel_size": 9}
    new = spec | {"groups": {"patient": 3, "control": 3}, "voxel_size": 4.5, "seed": 1}
    still = {"exclude": {"max_translation": None}}
    config = series_study(tmp_path, methods=["falff-ttest", "auto"], audit=False, covariates=False)
    config["cohorts"] = {"c": {"simulate": spec} | still, "new": {"simulate": new} | still}
    config["predictions"] = {
        name: {"model": MODEL.format(name), "cohort": "new"} for name in ("falff-ttest", "auto")
    }
    snakemake(tmp_path, config, "evaluate")
    for name in config["predictions"]:
        assert table(tmp_path / f"out/predictions/{name}/metrics.tsv").auc[0] > 0.75


@needs_data
def test_a_model_trained_on_nyu_predicts_usm_from_another_folder(tmp_path):
    config = yaml.safe_load((ROOT / "examples/abide_sites.yaml").read_text())
    analysis = config["analyses"]["nyu"] | {"methods": "auto", "cv": {}, "audit": False}
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "data").symlink_to(DATA)
        (tmp_path / name / "examples").symlink_to(ROOT / "examples")
    training = {"cohorts": {"nyu": config["cohorts"]["nyu"]}, "analyses": {"a": analysis}}
    snakemake(tmp_path / "here", training, "evaluate")
    shutil.move(next(tmp_path.glob("here/results/**/auto/model.zip")), tmp_path / "there")
    shutil.rmtree(tmp_path / "here")
    using = {"cohorts": {"usm": config["cohorts"]["usm"]}}
    using["predictions"] = {"p": {"model": "model.zip", "cohort": "usm"}}
    snakemake(tmp_path / "there", using, "evaluate")
    (row,) = table(tmp_path / "there/results/predictions/p/metrics.tsv").itertuples()
    assert row.n == 101
    assert 0.6 < row.auc < 0.9
    using["cohorts"]["usm"]["atlas"] = "aal116"
    assert "the model has atlas the image with checksum" in check_in(tmp_path / "there", using)[0]
