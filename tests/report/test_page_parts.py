"""What the page computes: who was left out, confounds, abbreviations and embedded files."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.weightstats import ttest_ind

from boldsift.evaluation.targets import TwoGroups
from boldsift.layout import Layout
from boldsift.report import downloads
from boldsift.report.confounds import association
from boldsift.report.estimates import Estimate
from boldsift.report.exhibits import Exhibit
from boldsift.report.flow import boxes
from boldsift.report.glossary import terms_in
from boldsift.report.sections import naming_column
from boldsift.report.summary import against_covariates


def test_the_flow_accounts_for_everyone():
    rows = [
        ("a", "patient", True, ""),
        ("b", "patient", True, ""),
        ("c", "patient", False, "mean framewise displacement of 0.9 mm is over 0.5"),
        ("d", "patient", False, "run-1: rotation of 4 degrees is over 3"),
        ("e", "patient", False, "no file; the nearest is f"),
        ("f", None, False, "not in the participants table: f.txt"),
        ("g", "control", False, "duplicate: same data as a"),
        ("h", "control", True, ""),
    ]
    subjects = pd.DataFrame(rows, columns=["id", "group", "included", "reason"]).set_index("id")
    flow = boxes(subjects, analysed=["a"], groups=["patient"])
    assert [(box.title, box.count) for box in flow] == [
        ("In the cohort", 8),
        ("In other groups", 2),
        ("Eligible", 6),
        ("Left out", 4),
        ("With usable data", 2),
        ("Without a score", 1),
        ("Analysed", 1),
    ]
    assert flow[3].lines == [
        "Head motion: 2 (patient: 2)",
        "No data: 1 (patient: 1)",
        "Not in the participants table: 1",
    ]
    assert [box.count for box in boxes(subjects, ["a", "b", "h"], [])] == [8, 5, 3]


def test_each_pair_of_kinds_gets_its_test():
    rng = np.random.default_rng(0)
    sex = pd.Series(["F", "M"] * 20)
    age = pd.Series(rng.normal(30, 1 + 4 * (sex == "F")))
    score = 0.1 * age + rng.normal(size=40)
    welch = ttest_ind(age[sex == "F"], age[sex == "M"], usevar="unequal")[1]
    assert association(age, sex) == association(sex, age) == pytest.approx(welch)
    slope = sm.OLS(score[1:], sm.add_constant(age[1:])).fit().f_pvalue
    assert association(age.mask(age.index == 0), score) == pytest.approx(slope)


@pytest.mark.parametrize("groups", ["ab", "abc"])
def test_a_difference_between_groups_that_do_not_vary_is_found(groups):
    group = pd.Series(list(groups) * 10)
    assert association(100 + 50 * (group == "a"), group) < 0.001
    assert np.isnan(association(pd.Series([2.0] * len(group)), group))


@pytest.mark.parametrize(
    ("alone", "p", "verdict"),
    [
        (0.16, 0.002, "Nothing to beat"),
        (0.6, 0.002, "Yes"),
        (0.7, 0.3, "Not shown"),
        (0.95, 0.01, "No"),
    ],
)
def test_no_win_is_claimed_over_covariates_that_are_below_chance(alone, p, verdict):
    areas = {"auto": 0.8, "alone": alone}
    results = SimpleNamespace(
        first="auto",
        labels={"auto": "Auto"},
        target=TwoGroups(["a", "b"]),
        settings=SimpleNamespace(methods={}),
        overall=pd.DataFrame({"auc_p": {"alone": p}}),
        estimate=lambda method, measure: Estimate(measure, areas[method], 0.1, 0.99),
    )
    finding = against_covariates(results, "alone")
    assert finding.verdict == verdict
    assert ("p = " in finding.detail) == (alone > 0.5)


def test_only_whole_abbreviations_are_spelled_out():
    found = terms_in("H-TS's AUCs beat the Lasso in Frontal_r, r-value and R².")
    assert list(found) == ["H-TS", "AUC", "R²"]


def test_the_column_that_a_phone_keeps_in_view_tells_the_rows_apart():
    def table(*rows):
        return Exhibit("", "", "", [], rows=[row.split() for row in rows])

    assert naming_column(table("slow-5 1 Insula_L 0.3", "slow-5 2 Insula_R 0.2")) == 2
    assert naming_column(table("0051 patient yes", "0052 control no")) == 0


def test_the_largest_files_are_left_out_of_a_full_page(monkeypatch):
    monkeypatch.setattr(downloads, "MOST_BYTES", 3000)
    folder, noise = Path("out/analyses/main/a_vs_b"), np.random.default_rng(0).bytes
    large, small = folder / "predictions.tsv", folder / "tables/sites.tsv"
    files = downloads.Downloads(Layout(Path("out")), {large: noise(2000), small: noise(1000)})
    assert (files.holds(large), files.holds(small), files.left_out) == (False, True, 1)
    assert files.name(small) == "main_a_vs_b_sites.tsv"
