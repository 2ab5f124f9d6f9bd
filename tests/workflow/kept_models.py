"""The people behind the kept models, whose files must never be written again."""

from pathlib import Path

import numpy as np
import pandas as pd

from builders import region_series

KEPT = Path(__file__).with_name("models_v1")
EVERY_FORMAT = sorted(KEPT.parent.glob("models_v*/*.zip"))


def write_cohorts(folder, new):
    """The 16 people who trained the models, or the 6 new ones whose scores are kept."""
    numbers = np.arange(100, 106) if new else np.arange(16)
    series = [region_series(number, number % 2) for number in numbers]
    (folder / "series").mkdir()
    for number, own in zip(numbers, series):
        np.savetxt(folder / f"series/{number}.txt", own)
    people = {"participant_id": numbers, "group": np.where(numbers % 2, "patient", "control")}
    people |= {"age": 20 + numbers * 7 % 11, "sex": np.where(numbers % 3, "F", "M")}
    people["subtype"] = np.where(numbers % 3 == 2, "sibling", people["group"])
    people["severity"] = 30 + 8 * (numbers % 2) + numbers * 3 % 5
    pd.DataFrame(people | {"site": numbers // 2 % 2}).to_csv(folder / "people.csv", index=False)
    for view, values in (("spread", np.std(series, axis=1)), ("peak", np.max(series, axis=1))):
        table = pd.DataFrame(values, pd.Index(numbers, name="participant_id"), list("abcdefghijkl"))
        table.to_csv(folder / f"{view}.csv")
    common = {
        "participants": "people.csv",
        "columns": {role: role for role in ("age", "sex", "site")},
    }
    return {
        "series": common | {"timeseries": "series/{id}.txt", "tr": 2},
        "tables": common | {"tables": {"spread": "spread.csv", "peak": "peak.csv"}},
    }
