"""The tables that every contrast gets."""

from collections import Counter

from boldsift.report.results import MEASURE_NAMES, Results, p_text, with_interval
from boldsift.report.tables import TableSet

NOT_SETTINGS = ("repeat", "fold", "features", "fallback", "converged")
VERDICTS = {
    "higher": "Higher",
    "lower": "Lower",
    "unclear": "No clear difference",
    "below chance": "None: one is below chance",
}


def performance(results: Results, tables: TableSet) -> None:
    shown = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "auc")
    rows = [
        {"Method": results.labels[method]}
        | {MEASURE_NAMES[measure]: with_interval(row, measure) for measure in shown}
        | ({"Permutation p": p_text(row["permutation_p"])} if results.settings.permutations else {})
        for method, row in results.metrics.items()
    ]
    caption = f"{results.title}, under {results.protocol}, with 95% intervals."
    tables.add("performance", "Performance", caption, rows)


def comparisons(results: Results, tables: TableSet) -> None:
    first, *others = results.metrics
    rows = []
    for method in others:
        row = results.metrics[method]
        gap, low, high = (row[f"auc_difference{end}"] for end in ("", "_low", "_high"))
        rows.append(
            {
                "Method": results.labels[method],
                "AUC difference": f"{gap:z.2f}",
                "95% interval": f"({low:z.2f} to {high:z.2f})",
                "p": p_text(row["auc_p"]),
                "Holm p": p_text(row["auc_p_holm"]),
                "Verdict": VERDICTS[row["auc_verdict"]],
                "McNemar p": p_text(row["mcnemar_p"]),
                "McNemar Holm p": p_text(row["mcnemar_p_holm"]),
            }
        )
    caption = (
        f"Each method's AUC less that of {results.labels[first]}, on the same people, with its 95% "
        "interval. Beating an AUC below 0.5 shows nothing, so the p-value counts it as 0.5 and no "
        "verdict is given. McNemar's exact test compares errors. Holm's correction allows for the "
        "number of methods."
    )
    if rows:
        tables.add("comparisons", f"Against {results.labels[first]}", caption, rows)


def settings(results: Results, tables: TableSet) -> None:
    rows = []
    for method, label in results.labels.items():
        folds = results.choices(method)
        chosen = Counter(
            ", ".join(f"{key} {value}" for key, value in fold.items() if key not in NOT_SETTINGS)
            for fold in folds
        )
        setting, count = chosen.most_common(1)[0]
        rows.append(
            {
                "Method": label,
                "Name": method,
                "Most chosen setting": setting,
                "Chosen in": f"{count} of {len(folds)} folds",
                "Fallbacks": sum(fold["fallback"] == "true" for fold in folds),
                "Not converged": sum(fold["converged"] == "false" for fold in folds),
            }
        )
    caption = (
        "Settings are chosen inside each training set. A fallback is a fold that selected nothing "
        "and used its best-ranked features instead, or whose autoencoder layer learnt "
        "nothing and was passed over."
    )
    tables.add("settings", "Tuned settings", caption, rows)


def sites(results: Results, tables: TableSet) -> None:
    shown = ("accuracy", "balanced_accuracy", "auc")
    rows = [
        {"Site": row["site"], "Method": results.labels[row["method"]]}
        | {"People": f"{row['n_positive']:.0f} + {row['n'] - row['n_positive']:.0f}"}
        | {MEASURE_NAMES[measure]: with_interval(row, measure) for measure in shown}
        for row in results.by_site
    ]
    caption = (
        f"The same held-out predictions, site by site. People are {results.positive} + "
        f"{results.negative}. Within a site, a classifier gains nothing from recognising the site."
    )
    if len({row["Site"] for row in rows}) > 1:
        tables.add("sites", "Each site", caption, rows)


def draw(results: Results, tables: TableSet) -> None:
    performance(results, tables)
    comparisons(results, tables)


def validity(results: Results, tables: TableSet) -> None:
    sites(results, tables)
