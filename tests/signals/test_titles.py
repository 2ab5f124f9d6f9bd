import numpy as np
import pandas as pd
import pytest

from boldsift.settings.reading import ReadTables, View
from boldsift.signals.tables import read_tables


def test_a_target_or_dropped_column_is_no_feature_in_any_spelling_that_finds_it(here):
    titles = ["PANSS_total", "brain size", "x", "y"]
    pd.DataFrame(np.random.default_rng(0).random((12, 4)), columns=titles).to_csv("m.csv")
    rows = {str(row): row for row in range(12)}
    view = View("v", "m.csv", "x", rows, None, ["brain_size"], [], [], ["panss total"])
    assert read_tables(ReadTables(list(rows), [view], ""))[0].regions == ["x", "y"]


@pytest.mark.parametrize(
    ("titles", "columns", "kept"),
    [
        (["ADOS_COMM", "ados2 social", "adoscale", "x"], None, ["adoscale", "x"]),
        (["ADOS_COMM", "x", "y"], ["ADOS_COMM", "x"], ["ADOS_COMM", "x"]),
        (["ados_a", "ados_b", "ADOS_TOTAL"], None, ["a", "b"]),
    ],
    ids=["left out", "asked for", "the whole view"],
)
def test_a_predicted_scores_subscales_are_no_features(here, titles, columns, kept):
    pd.DataFrame(np.random.default_rng(0).random((12, len(titles))), columns=titles).to_csv("m.csv")
    rows = {str(row): row for row in range(12)}
    view = View("v", "m.csv", titles[0], rows, columns, [], [], [], predicted=["ADOS_TOTAL"])
    first = read_tables(ReadTables(list(rows), [view], ""))[0]
    assert first.regions == kept
    assert ("subscale" in first.unused.get("v: ADOS_COMM", "")) == ("adoscale" in kept)
