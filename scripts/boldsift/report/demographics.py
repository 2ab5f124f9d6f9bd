"""The table of who took part, which the papers open with."""

from collections import Counter

import numpy as np

from boldsift.formats.text import canonical
from boldsift.report.results import Results, members
from boldsift.report.tables import TableSet
from boldsift.storage import Record


def _mean_and_sd(values: list[float | None]) -> str:
    known = [value for value in values if value is not None]
    if len(known) < 2:
        return f"{known[0]:.1f} (n = 1)" if known else "n/a"
    count = f" (n = {len(known)})" if len(known) < len(values) else ""
    return f"{np.mean(known):.1f} ± {np.std(known, ddof=1):.1f}{count}"


def demographics(
    contrasts: list[Results],
    tables: TableSet,
    name: str = "table1_demographics",
    title: str = "Demographics",
) -> None:
    paper = contrasts[0].paper
    everyone = np.array(sorted({id_ for results in contrasts for id_ in results.groups}))
    spelled = {canonical(code): code for code in sorted(paper.sex.values()) if code}
    rows = []
    for group, places in members(contrasts, everyone).items():
        ids = everyone[places]
        row: Record = {"Group": group, "Number": len(ids)}
        if paper.age:
            row["Age"] = _mean_and_sd([paper.age[id_] for id_ in ids])
        if spelled:
            counts = Counter(canonical(paper.sex[id_]) for id_ in ids)
            row[f"Sex ({' / '.join(spelled.values())})"] = " / ".join(
                str(counts[c]) for c in spelled
            )
        rows.append(
            row
            | {
                score: _mean_and_sd([own[i] for i in ids])
                for score, own in contrasts[0].settings.scores.items()
            }
        )
    caption = "The people who were analysed, as mean ± standard deviation."
    tables.add(name, title, caption, rows)
