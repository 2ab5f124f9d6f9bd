"""What each method's answers rest on, as tables and as layers of the brain viewer."""

from boldsift.report.brain_view import Layer, Mark, save_layers
from boldsift.report.explaining.findings import (
    MOST_FINDINGS,
    Findings,
    RankedRow,
    featured,
)
from boldsift.report.explaining.stability import stability_cells, stability_words
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.storage import Record

NAMED_IN_OVERVIEW = 3


def _importance(row: Record) -> str:
    return "{importance:z.3f} ({importance_low:z.3f} to {importance_high:z.3f})".format(**row)


def _feature_cells(findings: Findings, finding: RankedRow) -> Record:
    row = finding.row
    cells = {"View": row["features"]} if len(findings.views) > 1 else {}
    if not findings.has_patterns:
        cells |= {"Mean weight": f"{finding.value:.3g}", "Selected": f"{row['selected']:.0%}"}
    elif findings.groups:
        cells |= {f"Pattern, {name}": f"{row[f'pattern_{name}']:z.2f}" for name in findings.groups}
    else:
        cells["Pattern"] = f"{finding.value:z.2f}"
    return cells | stability_cells(row["stability"], row["null_stability"])


def _leading_features(findings: Findings, tables: TableSet) -> None:
    rows = []
    for rank, finding in enumerate(findings.features[: findings.results.settings.top_n], 1):
        places = " to ".join("({}, {}, {})".format(*place) for place in finding.places)
        row = {"Feature": finding.name, "Rank": rank} | ({"MNI": places} if places else {})
        rows.append(row | _feature_cells(findings, finding))
    ranking = "By the size of their pattern. " + findings.directions
    if not findings.has_patterns:
        ranking = "By the selector's weight over the folds, of which Selected gives the share."
    caption = (
        f"{ranking} {stability_words(findings.has_patterns)} An edge is listed by its best "
        f"view, and a region by its best patch; {findings.method}/features.tsv has them all."
    )
    title = f"The leading features of {findings.label}"
    tables.add(f"features_{findings.method}", title, caption, rows)


def _views(findings: Findings, tables: TableSet) -> None:
    rows = []
    for view in findings.views.to_dict("records"):
        row = {"View": view["features"], "Features": view["count"]}
        row |= {"Weight": f"{view['weight']:.0%}"} if "weight" in view else {}
        rows.append(row | ({"Importance": _importance(view)} if "importance" in view else {}))
    if "weight" in findings.views:
        caption = (
            "Each view's share of the score, in the model that was fitted on everyone. Views weigh "
            "the same unless they differ by more than chance in how well they predict."
        )
    elif "importance" in findings.views:
        caption = "What the held-out score loses of its correlation with the target without each."
    else:
        return
    tables.add(f"views_{findings.method}", f"The views of {findings.label}", caption, rows)


def _stands_out(row: Record) -> bool:
    if "importance" in row:
        return row["importance_low"] > 0
    return row["stability"] > row["null_stability"]


def _overview_row(findings: Findings) -> Record:
    if findings.has_patterns:
        measure, leading = "Patterns", findings.features
    else:
        measure, leading = "Permutation importance", findings.regions or findings.networks
    names = "; ".join(each.name for each in leading[:NAMED_IN_OVERVIEW] if _stands_out(each.row))
    return {
        "Method": findings.label,
        "Explained by": measure,
        "Leading": names or "None stands out",
    }


def _layers(findings: Findings) -> list[Layer]:
    """All of its features, as its table ranks them, and then each band's; or else its regions."""
    if not findings.has_patterns:
        marks = [
            Mark(rank, each.name, each.places, each.value, f"Importance {_importance(each.row)}.")
            for rank, each in enumerate(findings.regions, 1)
            if each.places and each.value > 0
        ]
        legend = "A larger mark is a region on which the held-out score relies more."
        return [Layer(f"{findings.label}: importance", legend, marks, is_signed=False)]
    by_task: dict[str, list[Mark]] = {"": []}
    for rank, each in enumerate(findings.features, 1):
        cells = _feature_cells(findings, each).items()
        details = " ".join(f"{title}: {cell}." for title, cell in cells)
        mark = Mark(rank, each.name, each.places, each.value, details)
        for task in {"", each.task} if each.places else ():
            by_task.setdefault(task, []).append(mark)
    legend = f"A larger mark is a larger pattern. {findings.directions}"
    return [
        Layer(
            f"{findings.label}: patterns" + (task and f", {task}"),
            legend,
            marks[:MOST_FINDINGS],
            findings.is_signed,
        )
        for task, marks in sorted(by_task.items())
    ]


def tabulate(results: Results, tables: TableSet) -> None:
    shown = {m: Findings(results, m) for m in results.labels if results.beats_chance(m)}
    withheld = {"Explained by": "Nothing: not shown to beat chance", "Leading": ""}
    rows = [
        _overview_row(shown[method]) if method in shown else {"Method": label} | withheld
        for method, label in results.labels.items()
    ]
    caption = (
        "Every method has leading features, also on noise, so they are named only where it beats "
        "chance: by its permutation test or, where none ran, by its interval. Of the first three, "
        "a feature is named only if its stability exceeds its null, and a region only if the "
        "interval of its importance lies above 0."
    )
    tables.add("explained", "What each method rests on", caption, rows)
    for findings in map(shown.__getitem__, featured(results)):
        _leading_features(findings, tables)
        if len(findings.views) > 1:
            _views(findings, tables)
    layers = [layer for findings in shown.values() for layer in _layers(findings)]
    save_layers(tables.folder, "patterns", layers)
