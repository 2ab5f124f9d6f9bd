"""Permutations, the audit and confounds, through the workflow."""

import pandas as pd
import pytest
import yaml
from scipy import stats
from sklearn.metrics import roc_auc_score

from boldsift.evaluation.statistics import DESIGN_EFFECT, wilson
from boldsift.study.methods import METHODS
from builders import DATA, ROOT, needs_data, run_here, series_study, snakemake


def table(folder, name):
    return pd.read_csv(next(folder.glob(f"*/**/analyses/*/*/{name}.tsv")), sep="\t")


def test_more_permutations_compute_only_the_new_ones(here):
    config = series_study(here, 24, permutations=30, audit=False)
    run_here(config, "evaluate")
    first = table(here, "permutations")
    config["analyses"]["a"]["permutations"] = 99
    assert [name.partition("/")[0] for name in run_here(config, "evaluate")] == [
        "permute",
        "metrics",
    ]
    null, (row,) = table(here, "permutations"), table(here, "metrics").itertuples()
    assert null[:30].equals(first)
    assert null.permutation.tolist() == list(range(1, 100))
    assert row.permutation_p == (1 + (null.auc >= row.auc).sum()) / 100 < 0.05
    run_here(config)
    assert "Its AUC beats chance" in (here / "out/index.html").read_text()


def test_the_report_says_when_only_the_site_predicts_diagnosis(here):
    config = yaml.safe_load((ROOT / "examples/site_confound.yaml").read_text())
    config["cohorts"]["simulated"]["simulate"] |= {
        "groups": {"patient": 16, "control": 16},
        "voxel_size": 12,
    }
    config["analyses"] = {
        "a": config["analyses"]["plain"] | {"permutations": 50, "cv": {"outer": 5}}
    }
    run_here(config | {"figures": {"formats": "png", "dpi": 50}})
    page = next(here.glob("results/*/index.html")).read_text()
    for words in (
        "Sites are confounded with diagnosis",
        "is not shown to beat chance",
        "SVM is not clearly better",
    ):
        assert words in page
    assert table(here, "metrics").auc.min() > 0.65

    people = pd.read_csv(next(here.glob("results/**/participants.tsv")), sep="\t")
    people = people[people.participant_id.isin(table(here, "folds").id)]
    p = table(here, "tables/confounds").set_index("Covariate").p
    ages = [rows.age for _, rows in people.groupby("group")]
    assert float(p["Age"]) == pytest.approx(
        stats.ttest_ind(*ages, equal_var=False).pvalue, abs=6e-4
    )
    sexes = stats.chi2_contingency(pd.crosstab(people.group, people.sex), correction=False)
    assert float(p["Sex"]) == pytest.approx(sexes.pvalue, abs=6e-4)


def test_every_method_leaves_one_site_out(here):
    """One of each implementation, on one site per fold."""
    methods = {
        (entry.features, *entry.recipe.code[-2:]): name
        for name, entry in METHODS.items()
        if entry.features not in ("tables", "maps")
    }
    config = series_study(
        here, 18, methods=list(methods.values()), cv={"outer": "site", "inner": 2}, audit=False
    )
    single = {"group": 0.2, "smooth": 0.05}
    config["analyses"]["a"]["settings"] = {
        name: single for name in methods.values() if "ssn" in name
    }
    people = pd.read_csv(here / "participants.tsv", sep="\t").assign(site=[*"AAAAAABBBBBBCCCCCC"])
    people.to_csv(here / "participants.tsv", sep="\t", index=False)
    config["cohorts"]["c"]["columns"] = {"site": "site"}
    run_here(config, "evaluate")
    by_site, predictions = table(here, "metrics_by_site"), table(here, "predictions")
    assert by_site.groupby("method").site.agg("".join).to_dict() == dict.fromkeys(
        methods.values(), "ABC"
    )
    pooled = {
        method: roc_auc_score(rows.group == "patient", rows.score)
        for method, rows in predictions.groupby("method")
    }
    assert table(here, "metrics").set_index("method").auc.to_dict() == pytest.approx(pooled)
    correct = (
        (predictions.group == predictions.predicted)
        .groupby([predictions.fold, predictions.method], sort=False)
        .mean()
    )
    assert by_site.accuracy.tolist() == pytest.approx(
        correct.sort_index(level=0, sort_remaining=False).tolist()
    )


def test_a_person_with_two_rows_counts_once(here):
    config = series_study(here, 24, methods=["edges-svm", "auto"], audit=False)
    config["analyses"]["a"]["permutations"] = 2
    people = pd.read_csv("participants.tsv", sep="\t")
    people.assign(who=people.index % 12).to_csv("participants.tsv", sep="\t", index=False)
    config["cohorts"]["c"]["columns"] = {"person": "who"}
    run_here(config, "evaluate")
    for row in table(here, "metrics").itertuples():
        assert row.n == 12
        assert (row.accuracy_low, row.accuracy_high) == pytest.approx(
            wilson(row.accuracy, 12 / DESIGN_EFFECT)
        )


@needs_data
def test_on_michigan_the_shortcuts_score_high_on_shuffled_labels(here):
    (here / "data").symlink_to(DATA)
    config = yaml.safe_load((ROOT / "examples/michigan.yaml").read_text())
    methods = ["edges-n2en", "ssn-pca"]
    config["analyses"]["connectivity"] |= {"methods": methods, "audit": methods, "cv": {}}
    config["analyses"]["connectivity"]["settings"] = {"ssn-pca": {"group": 0.1, "smooth": 0.1}}
    snakemake(here, config, "results/michigan/analyses/connectivity/autism_vs_control/audit.tsv")
    shuffled = (
        table(here, "audit")
        .query("labels == 'shuffled'")
        .set_index(["protocol", "method"])
        .accuracy
    )
    assert shuffled["honest"].between(0.38, 0.62).all()
    assert shuffled["selected_on_all", "edges-n2en"] > 0.85
    assert shuffled["diagnosis_order", "ssn-pca"] > 0.85
