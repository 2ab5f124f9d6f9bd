"""The explanations' files and exhibits, from one small study with every kind of target."""

import contextlib
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_auc_score

from boldsift.report.exhibits import read_exhibits
from boldsift.report.explaining.calibration import binned
from boldsift.report.explaining.subgroups import parts_of
from boldsift.report.words import shortened
from builders import region_series, run_here

REGIONS = ["Insula_L", "Thalamus_R", "Cuneus_L", "Cuneus_R", "Angular_L", "Putamen_R"]
PLANTED_EDGE = "Insula_L to Thalamus_R"
QUICK = {"cohort": "c", "cv": {"outer": 3, "inner": 2}, "audit": False, "permutations": 0}
TWO = {"contrasts": [["patient", "control"]], "scores": ["symptoms"]}


@pytest.fixture(scope="module")
def analyses(tmp_path_factory):
    """Siblings and controls do not differ, and symptoms follow the patients' planted edge."""
    folder, people = tmp_path_factory.mktemp("study"), []
    for number in range(42):
        group = ["patient", "sibling", "control"][number % 3]
        strength = (group == "patient") * (0.8 + number / 42)
        series = region_series(number, strength, regions=len(REGIONS))
        pd.DataFrame(series, columns=REGIONS).to_csv(folder / f"p{number}.csv", index=False)
        people.append([f"p{number}", group, 20 + number * 7 % 30, "Fm"[number % 2], 9 * strength])
    columns = ["participant_id", "group", "age", "sex", "symptoms"]
    people = pd.DataFrame(people, columns=columns)
    people["height"] = 165 + 15 * (people.sex == "m") + people.index % 5
    people.to_csv(folder / "people.csv", index=False)
    cohort = {"participants": "people.csv", "timeseries": "{id}.csv", "tr": 2, "atlas": "aal116"}
    config = {
        "output": "out",
        "cohorts": {"c": cohort | {"columns": {"age": "age", "sex": "sex"}}},
        "analyses": {
            "two": QUICK | TWO | {"methods": ["auto", "edges-ttest"]},
            "none": QUICK | {"contrasts": [["sibling", "control"]], "methods": ["edges-svm"]},
            "three": QUICK
            | {"contrasts": [["patient", "sibling", "control"]], "methods": ["auto"]},
            "sexes": QUICK | {"targets": ["height"], "methods": ["covariates-ridge"]},
            "number": QUICK | {"targets": ["symptoms"], "methods": ["auto"]},
        },
        "figures": {"formats": ["png"], "dpi": 50},
    }
    with contextlib.chdir(folder):
        run_here(config, "figures", without=["quality"])
    return {path.parent.name: path for path in folder.glob("out/analyses/*/*")}


def table(path):
    return pd.read_csv(path, sep="\t")


def exhibits(target):
    return {each.name for each in read_exhibits(target / "tables", target / "figures")}


def layers(target):
    saved = json.loads((target / "tables/.brain-patterns.json").read_text())
    return {layer["title"]: layer["marks"] for layer in saved}


@pytest.mark.parametrize("name", ["two", "three", "number"])
def test_auto_is_explained_under_every_target(analyses, name):
    target = analyses[name]
    assert {"patterns_auto", "views_auto", "learning_curve", "subgroups"} <= exhibits(target)
    assert ("calibration" in exhibits(target)) == (name != "number")
    listed, marks = table(target / "tables/features_auto.tsv"), layers(target)["Auto: patterns"]
    assert listed["Feature"][0] == PLANTED_EDGE
    ranked = [[mark["rank"], mark["name"]] for mark in marks[: len(listed)]]
    assert ranked == listed[["Rank", "Feature"]].to_numpy().tolist()
    (layer, *_) = json.loads((target / "tables/.brain-patterns.json").read_text())
    assert layer["is_signed"] == (name != "three")
    assert [np.sign(x) for x, _, _ in marks[0]["places"]] == [-1, 1]


def test_regions_and_networks_sum_the_features(analyses):
    features, regions, networks = (
        table(analyses["two"] / f"auto/{name}.tsv").query("features == 'pearson'")
        for name in ("features", "regions", "networks")
    )
    touching = features[(features[["region", "other_region"]] == "Insula_L").any(axis=1)]
    for sums in (regions.query("region == 'Insula_L'"), networks.query("network == 'Insula'")):
        for column in ("pattern", "stability", "null_stability"):
            assert sums[column].item() == pytest.approx(touching[column].sum())


def test_other_methods_get_importances_and_scores_need_no_paper(analyses):
    assert {"importance_edges-ttest", "clinical_scores"} <= exhibits(analyses["two"])
    marks = layers(analyses["two"])["t-test: importance"]
    assert {mark["name"] for mark in marks[:2]} == set(REGIONS[:2])


def test_a_method_at_chance_has_files_and_no_claims(analyses):
    target = analyses["none"]
    assert table(target / "edges-svm/features.tsv")["pattern"].notna().sum() == 15
    assert table(target / "tables/explained.tsv")["Leading"].isna().all()
    assert not [name for name in exhibits(target) if "edges-svm" in name]
    assert not layers(target)


def test_a_subgroup_is_measured_on_its_own_people(analyses):
    target = analyses["none"]
    answers = table(target / "predictions.tsv").query("method == 'edges-svm'")
    women = answers[answers["id"].str[1:].astype(int) % 2 == 0]
    row = table(target / "tables/subgroups.tsv").set_index("Subgroup").loc["Sex: F"]
    assert row["People"] == len(women)
    assert row["AUC"].startswith(
        f"{roc_auc_score(women['group'] == 'sibling', women['score']):.2f}"
    )


def test_confounds_spell_categories_as_the_user_does(analyses):
    sex = table(analyses["none"] / "tables/confounds.tsv").set_index("Covariate").loc["Sex"]
    assert sex["In control"] == "F: 7, m: 7"


def test_a_covariates_model_names_categories_as_the_user_does(analyses):
    features = table(analyses["sexes"] / "tables/features_covariates-ridge.tsv")
    assert set(features["Feature"][:2]) == {"sex F", "sex m"}


def test_a_missing_covariate_is_in_no_subgroup():
    parts = parts_of(pd.Series([1, np.nan, 2, 30, 40.0]))
    assert {name: mask.nonzero()[0].tolist() for name, mask in parts.items()} == {
        "1 to 2": [0, 2],
        "30 to 40": [3, 4],
    }
    assert list(parts_of(pd.Series(["m", None, "f"]))) == ["f", "m"]


def test_calibration_bins_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities = rng.random(90)
    happened = rng.random(90) < probabilities
    stated, observed, low, high = binned(probabilities, happened, np.arange(90)).T
    expected = calibration_curve(happened, probabilities, n_bins=6, strategy="quantile")
    assert np.allclose([observed, stated], expected)
    assert (low <= observed).all() and (observed <= high).all()


def test_long_names_keep_what_tells_them_apart():
    names = [f"Schaefer2018_17Networks_{side}_VisCent_ExStr_1" for side in ("LH", "RH")]
    assert shortened(names) == ["LH_VisCent_ExStr_1", "RH_VisCent_ExStr_1"]
    assert shortened(["Frontal_Sup_L", "Frontal_Mid_L"]) == ["Frontal_Sup_L", "Frontal_Mid_L"]
