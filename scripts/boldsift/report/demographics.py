"""The table of who took part, which the papers open with."""

import pandas as pd

from boldsift.formats.text import canonical
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.storage import MISSING, Record


def _mean_and_sd(values: pd.Series) -> str:
    known = values.dropna().astype(float)
    if len(known) < 2:
        return f"{known.iloc[0]:.1f} (n = 1)" if len(known) else MISSING
    count = f" (n = {len(known)})" if len(known) < len(values) else ""
    return f"{known.mean():.1f} ± {known.std():.1f}{count}"


def demographics(
    contrasts: list[Results], tables: TableSet, name: str = "table1_demographics"
) -> None:
    paper, scores = contrasts[0].paper, contrasts[0].settings.scores
    groups = pd.Series({id_: group for each in contrasts for id_, group in each.groups.items()})
    sexes = {canonical(code): code for code in sorted(paper.sex.values()) if code}
    rows = []
    for group in dict.fromkeys(group for results in contrasts for group in results.names):
        ids = groups.index[groups == group].to_series()
        row: Record = {"Group": group, "Number": len(ids)}
        if paper.age:
            row["Age"] = _mean_and_sd(ids.map(paper.age))
        if sexes:
            codes = ids.map(paper.sex).map(canonical)
            counts = [str((codes == code).sum()) for code in sexes]
            row[f"Sex ({' / '.join(sexes.values())})"] = " / ".join(counts)
        rows.append(
            row | {score: _mean_and_sd(ids.map(values)) for score, values in scores.items()}
        )
    caption = "The people who were analysed, as mean ± standard deviation."
    tables.add(name, "Demographics", caption, rows)
