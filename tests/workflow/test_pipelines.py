"""A config's pipelines, from planning to the report and their saved models."""

import json
import re
import sys
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline

import boldsift
from boldsift.config.files import read_config
from boldsift.errors import StudyError
from boldsift.evaluation import saved
from boldsift.evaluation.loading import read_features
from boldsift.evaluation.nested import candidates
from boldsift.formats.images import mni_grid, write_image
from boldsift.methods.adjusted import build_method
from boldsift.parts.measurements import CohortFeatures
from boldsift.planning.plan import Plan
from boldsift.signals.atlas import template
from boldsift.study.model_files import read_description, read_model_arrays
from boldsift.study.pipelines import pipeline_entry
from boldsift.study.study import Study
from builders import run_here, series_study, study_for
from methods.cohorts import small_features
from workflow.kept_models import write_cohorts

RESULTS = Path("out/analyses/a/patient_vs_control")
OWN_MODULE = """
from sklearn.linear_model import LogisticRegression
from lab_settings import COST

def classifier():
    return LogisticRegression(C=COST)
"""


def table(path):
    return pd.read_csv(path, sep="\t", dtype={"id": str})


def with_pipelines(folder, pipelines, **analysis):
    return series_study(folder, methods=list(pipelines), **analysis) | {"pipelines": pipelines}


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ({"features": "pearsn"}, "features: there is no 'pearsn'. Did you mean 'pearson'"),
        ({"features": ["sr", "sr"]}, "sr is listed twice"),
        ({"features": []}, "give from 1 to 16 kinds"),
        ({"features": {"penalty": 1}}, "expected a name"),
        ({"features": {"name": "sr", "penalty": -1}}, "sr.penalty.0: -1 is less than"),
        ({"features": "falff", "measure": "strength"}, "these features hold none"),
        ({"select": "hts"}, "hts ties together several bands or views .* pearson has only one"),
        ({"select": {"name": "ttest", "k": 3}}, "unknown key 'k' in ttest"),
        ({"select": "subgraphs"}, "need the model subtree"),
        ({"model": "aligned"}, "need 'select: subnetworks'"),
        ({"features": "falff", "select": "subgraphs", "model": "subtree"}, "edges of one network"),
        ({"features": "covariates", "select": "lasso"}, "nothing to select"),
        ({"features": ["pearson", "covariates"]}, "p needs columns.age"),
        ({"features": ["pearson", "tables"]}, "the source 'timeseries' gives none"),
        ({"features": {"name": "tangent", "atlas": "x"}}, "names the atlas 'x'"),
        ({"features": {"name": "tables", "atlas": "x"}}, "do not come from an atlas"),
        ({"model": "sklearn.svm.Nothing"}, "AttributeError"),
        ({"model": "no_such.Thing"}, "No module named 'no_such'"),
        ({"model": {"name": "sklearn.svm.SVC", "cost": 1}}, "unexpected keyword argument 'cost'"),
        ({"model": "sklearn.decomposition.PCA"}, "cannot be a model"),
        ({"select": "sklearn.svm.SVC"}, "cannot be a selector"),
    ],
)
def test_a_senseless_pipeline_is_refused_with_the_reason(here, pipeline, message):
    config = with_pipelines(here, {"p": {"features": "pearson", "model": "svm"} | pipeline})
    with pytest.raises(StudyError, match=message):
        study_for(config)


@pytest.mark.parametrize("name", ["Auto", "tables"])
def test_a_name_that_is_taken_is_refused(here, name):
    with pytest.raises(StudyError, match="that name is taken"):
        study_for(with_pipelines(here, {name: {"features": "pearson", "model": "svm"}}))


def test_a_presets_parts_give_the_presets_scores(here):
    edges = {"name": "pearson", "threshold": [0, 0.2]}
    gcs = {"features": "gcs", "measure": "clustering", "model": "svm"}
    pipelines = {
        "like-edges-ttest": {"features": edges, "select": "ttest", "model": "kda"},
        "like-falff-mtfl": {"features": "falff", "select": "mtfl", "model": "svm"},
        "like-gcs-lasso": gcs | {"select": "lasso"},
    }
    config = with_pipelines(here, pipelines, audit=False)
    presets = [name.removeprefix("like-") for name in pipelines]
    single = {"edges-ttest": {"threshold": 0.2}, "gcs-lasso": {"group": 0.2}}
    config["analyses"]["a"] |= {
        "methods": [*pipelines, *presets],
        "settings": single | {f"like-{name}": chosen for name, chosen in single.items()},
    }
    run_here(config, "evaluate")
    for name in presets:
        for file in ("votes.tsv", "features.tsv"):
            assert (RESULTS / f"like-{name}" / file).read_text() == (
                RESULTS / name / file
            ).read_text()


def test_imported_parts_give_what_scikit_learn_gives(here):
    config = series_study(here, methods=["p"]) | {"seed": 3}
    Path("study.yaml").write_text(
        yaml.safe_dump(config)
        + """
pipelines:
  p:
    features: pearson
    select: {name: sklearn.feature_selection.SelectKBest, k: 20}
    model:
      name: sklearn.ensemble.RandomForestClassifier
      n_estimators: 7
      max_depth: [null, 1]
      max_features: 1.0
      bootstrap: false
      ccp_alpha: 1e-3
"""
    )
    analysis = study_for(read_config("study.yaml")).analyses["a"]
    features, rows = small_features("edges-svm", 40), np.arange(40)
    X, y = features["correlations"][:, *np.triu_indices(12, 1)], rows % 3 == 0
    method = build_method(analysis.entries["p"].recipe, CohortFeatures.read([features]))
    found = method.trial(rows[:30], y[:30], rows[30:], candidates(analysis.grids["p"]))
    for (votes,), depth in zip(found, [None, 1], strict=True):
        forest = RandomForestClassifier(
            7, max_depth=depth, max_features=1.0, bootstrap=False, ccp_alpha=1e-3, random_state=3
        )
        peer = make_pipeline(SelectKBest(k=20), forest).fit(X[:30], y[:30])
        np.testing.assert_array_equal(votes, peer.predict_proba(X[30:])[:, 1])


def test_an_imported_model_gets_our_selectors_columns_in_scikit_learns_order():
    forest = {"name": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 5}
    pipeline = {"features": "pearson", "select": "ttest", "model": forest}
    features, rows = small_features("edges-svm", 40), np.arange(40)
    X, y = features["correlations"][:, *np.triu_indices(12, 1)], rows % 3 == 0
    method = build_method(
        pipeline_entry("p", pipeline, seed=0).recipe, CohortFeatures.read([features])
    )
    setting = {"threshold": 0, "sparsity": 0.5, "n_estimators": 5}
    model = method.train(rows[:30], y[:30], setting, method.select(rows[:30], y[:30], setting))
    peer = make_pipeline(SelectKBest(k=33), RandomForestClassifier(5, random_state=0))
    expected = peer.fit(X[:30], y[:30]).predict_proba(X[30:])[:, 1]
    np.testing.assert_array_equal(method.vote(rows[30:], setting, model)[0], expected)
    tried = method.trial(rows[:30], y[:30], rows[30:], [setting])
    np.testing.assert_array_equal(tried[0, 0], expected)


def test_a_study_from_python_reruns_the_users_module_when_it_is_edited(here, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("lab_models.py").write_text(OWN_MODULE)
    Path("lab_settings.py").write_text("COST = 1\n")
    config = with_pipelines(
        here, {"mine": {"features": "pearson", "model": "lab_models.classifier"}}
    )
    config["analyses"]["a"] |= {"methods": ["mine", "edges-svm"], "audit": False}
    before = boldsift.run_study(config)
    assert before.metrics.method.tolist() == ["mine", "edges-svm"]
    assert before.metrics.auc.between(0.5, 1).all()
    assert before.subjects.included.sum() == before.predictions.id.nunique() == 16
    assert [path.parent.name for path in RESULTS.glob("*/model.zip")] == ["edges-svm"]
    assert "mine has imported parts" in " ".join(Study(config).notes())

    Path("lab_settings.py").write_text("COST = 1000\n")
    after = boldsift.run_study(config)
    changed = after.predictions.score != before.predictions.score
    assert set(after.predictions.method[changed]) == {"mine"}
    wanted = {"p": {"model": str(RESULTS / "mine/model.zip"), "cohort": "c"}}
    with pytest.raises(StudyError, match="must never run code"):
        boldsift.run_study(config | {"predictions": wanted})


def test_several_kinds_have_a_report_and_a_model_that_scores_other_people(here):
    cohorts = write_cohorts(here, new=False)
    cohort = cohorts["series"] | {"tables": cohorts["tables"]["tables"]}
    kinds = ["partial", {"name": "dynamic", "window": [20, 30]}, "falff", "tables", "covariates"]
    pipeline = {"features": kinds, "select": {"name": "ttest", "sparsity": 0.5}, "model": "ridge"}
    analysis = {"cohort": "c", "contrasts": [["patient", "control"]], "methods": ["all"]}
    analysis |= {"cv": {"outer": 2, "inner": 2}, "permutations": 2, "adjust": {"regress": "age"}}
    config = {"output": "out", "cohorts": {"c": cohort}, "pipelines": {"all": pipeline}}
    run_here(config | {"analyses": {"a": analysis}, "figures": {"formats": ["png"], "dpi": 50}})
    page = " ".join(Path("out/index.html").read_text().split())
    assert re.search("In all, imaging (adds|is not shown to add) to the covariates", page)
    assert "the volumes per window tuned over 20 and 30" in page
    chosen = table(RESULTS / "all/features.tsv")
    assert set(chosen.features) == {"partial", "dynamic", "falff", "tables", "covariates"}
    assert "selected_on_all" in set(table(RESULTS / "audit.tsv").protocol)

    # Scored from its file, the model gives its own people what it gave them in memory.
    model = RESULTS / "all/model.zip"
    wanted = {"cohorts": {"c": cohort}, "predictions": {"p": {"model": str(model), "cohort": "c"}}}
    run_here(wanted, "evaluate")
    plan = Plan(Study(config | {"analyses": {"a": analysis}}))
    jobs, entry = plan.contrasts["a", "patient_vs_control"], plan.study.analyses["a"].entries["all"]
    features = read_features(
        [Path("out", file.path) for file in jobs.features["all"]], entry.recipe
    )
    description = read_description(model)
    expected = saved.score(entry.recipe, description, read_model_arrays(model), features, 16)[0]
    np.testing.assert_allclose(
        table("results/predictions/p/predictions.tsv").score, expected, atol=1e-6
    )

    description.pipeline["model"] = "sklearn.svm.SVC"
    with zipfile.ZipFile(model, "w") as archive:
        archive.writestr("model.json", json.dumps(asdict(description)))
    with pytest.raises(StudyError, match="may not name code"):
        study_for(wanted)


def test_auto_uses_the_tables_beside_its_series(here):
    cohorts = write_cohorts(here, new=False)
    groups = pd.read_csv("people.csv", index_col="participant_id").group
    telling = (
        np.random.default_rng(0).normal(size=(16, 12)) + 3 * (groups == "patient").values[:, None]
    )
    pd.DataFrame(telling, groups.index, list("abcdefghijkl")).to_csv("telling.csv")
    analysis = {"cohort": "c", "contrasts": [["patient", "control"]], "methods": ["auto"]}
    model = RESULTS / "auto/model.zip"
    config = {
        "output": "out",
        "cohorts": {"c": cohorts["series"] | {"tables": {"telling": "telling.csv"}}},
        "analyses": {"a": analysis | {"cv": {"outer": 4, "inner": 2}, "covariates": False}},
    }
    run_here(config, "evaluate")
    assert table(RESULTS / "metrics.tsv").auc[0] > 0.9
    assert read_model_arrays(model)["model/1/values"].min() > 0
    wanted = {"p": {"model": str(model), "cohort": "c"}}
    run_here({"cohorts": config["cohorts"], "predictions": wanted}, "evaluate")
    scored = table("results/predictions/p/predictions.tsv")
    assert (scored.predicted == scored.group).all()
    with pytest.raises(StudyError, match="auto cannot run"):
        study_for({"cohorts": {"c": cohorts["series"]}, "predictions": wanted})


def test_a_pipeline_on_a_further_atlas_is_that_of_a_cohort_with_that_atlas_alone(here):
    grid = mni_grid(12)
    slabs = (template("t1").on(grid) > 0) * (20 + grid.positions()[:, 1] // 40)
    write_image("slabs.nii.gz", slabs.astype(np.int16), grid)
    simulate = {"groups": {"patient": 5, "control": 5}, "voxel_size": 12, "volumes": 60}
    cohort = {"simulate": simulate, "exclude": {"max_translation": None, "max_rotation": None}}
    atlas = {"image": "slabs.nii.gz"}
    analysis = {"cohort": "c", "contrasts": [["patient", "control"]], "methods": ["p"]}
    analysis |= {"cv": {"outer": 2, "inner": 2}, "audit": False, "covariates": False}
    scores = []
    for atlases, features in [
        ({"atlas": atlas}, "partial"),
        ({"atlases": {"aal": "aal116", "slabs": atlas}}, {"name": "partial", "atlas": "slabs"}),
    ]:
        config = {"output": "out", "cohorts": {"c": cohort | atlases}, "analyses": {"a": analysis}}
        config["pipelines"] = {"p": {"features": features, "model": "ridge"}}
        config["predictions"] = {"p": {"model": str(RESULTS / "p/model.zip"), "cohort": "c"}}
        run_here(config, "evaluate")
        tables = RESULTS / "predictions.tsv", "out/predictions/p/predictions.tsv"
        scores.append([table(path).score for path in tables])
    np.testing.assert_allclose(*scores, atol=0.01)
    assert "atlas/slabs/image.nii.gz" in zipfile.ZipFile(RESULTS / "p/model.zip").namelist()
