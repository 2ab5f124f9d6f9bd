"""The tables that every target gets."""

import pandas as pd

from boldsift.report.estimates import Estimate, p_text
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.report.words import capitalised, measure_in_text, usual_setting_words

PREDICTIVE_VALUES = ("ppv", "npv")  # they hold only for the cohort's own ratio of groups
ERROR_TESTS = {"mcnemar_p": "McNemar"}
VERDICTS = {
    "higher": "Higher",
    "lower": "Lower",
    "unclear": "No clear difference",
    "below chance": "None: one is below chance",
}


def shown_measures(results: Results) -> dict[str, str]:
    measures = results.target.measures.items()
    return {measure: name for measure, name in measures if measure not in PREDICTIVE_VALUES}


def confusion_counts(results: Results, method: str) -> pd.DataFrame:
    """True groups by predicted ones, as the mean over repeats."""
    rows, names = results.predictions[results.predictions.method == method], results.names
    counts = pd.crosstab(rows.group, rows.predicted).reindex(names, columns=names, fill_value=0)
    return counts / rows["repeat"].nunique()


def performance(results: Results, tables: TableSet) -> None:
    measures = shown_measures(results)
    rows = [
        {"Method": results.labels[method]}
        | {name: Estimate.of(row, measure).text for measure, name in measures.items()}
        | ({} if results.null.empty else {"Permutation p": p_text(row["permutation_p"])})
        for method, row in results.overall.iterrows()
    ]
    caption = f"Held-out results for {results.title} under {results.protocol}, with 95% intervals."
    tables.add("performance", "Performance", caption, rows)


def comparisons(results: Results, tables: TableSet) -> None:
    target, first = results.target, results.labels[results.first]
    headline, name = target.headline, measure_in_text(results, target.headline)
    rows = []
    for method, row in results.overall.iloc[1:].iterrows():
        gap = Estimate.of(row, f"{headline}_difference")
        cells = {
            "Method": results.labels[method],
            f"{name} difference": gap.short,
            "95% interval": f"({gap.low:z.2f} to {gap.high:z.2f})",
            "p": p_text(row[f"{headline}_p"]),
            "Holm p": p_text(row[f"{headline}_p_holm"]),
            "Verdict": VERDICTS[results.verdict(method)],
        }
        for test in target.error_tests:
            cells[f"{ERROR_TESTS[test]} p"] = p_text(row[test])
            cells[f"{ERROR_TESTS[test]} Holm p"] = p_text(row[f"{test}_holm"])
        rows.append(cells)
    caption = (
        f"Each method's {name} less that of {first}, on the same people. Beating an {name} below "
        f"{target.chance:g} shows nothing, so the p-value counts it as {target.chance:g} and no "
        "verdict is given. Holm's correction allows for the number of methods."
    )
    caption += "".join(
        f" {ERROR_TESTS[t]}'s exact test compares errors." for t in target.error_tests
    )
    tables.add("comparisons", f"Against {first}", caption, rows)


def confusion(results: Results, tables: TableSet) -> None:
    rows = [
        {"Method": label, "True group": group}
        | {f"Predicted {name}": f"{round(count, 1):g}" for name, count in counts.items()}
        for method, label in results.labels.items()
        for group, counts in confusion_counts(results, method).iterrows()
    ]
    caption = f"Held-out predictions under {results.protocol}, as the mean over any repeats."
    tables.add("confusion", "Confusion matrices", caption, rows)


def settings(results: Results, tables: TableSet) -> None:
    rows = []
    for method, label in results.labels.items():
        folds, count = results.choices(method), results.usual_setting(method)[1]
        usual = usual_setting_words(results, method, results.settings.methods[method].clauses)
        rows.append(
            {
                "Method": label,
                "Name": method,
                "Most chosen setting": capitalised("; ".join(usual) or "nothing was tuned"),
                "Chosen in": f"{count} of {len(folds)} folds" if usual else "n/a",
                "Fallbacks": folds.fallback.sum(),
                "Not converged": (~folds.converged).sum(),
            }
        )
    caption = (
        "Settings are chosen inside each training set. A fallback is a fold that selected nothing "
        "and used its best-ranked features instead, or whose autoencoder layer learnt "
        "nothing and was passed over."
    )
    tables.add("settings", "Tuned settings", caption, rows)


def sites(results: Results, tables: TableSet) -> None:
    if results.sites.empty or results.sites.site.nunique() < 2:
        return
    measures, by_group = results.target.shortcut_measures, "n_positive" in results.sites
    rows = [
        {"Site": row.site, "Method": results.labels[row.method]}
        | {"People": f"{row.n_positive} + {row.n - row.n_positive}" if by_group else row.n}
        | {results.target.measures[name]: Estimate.of(row, name).text for name in measures}
        for _, row in results.sites.iterrows()
    ]
    caption = (
        "The same held-out predictions, site by site, with 95% intervals. Within a site, a model "
        "gains nothing from recognising the site."
    )
    if by_group:
        caption += f" People are {' + '.join(results.names)}."
    tables.add("sites", "Each site", caption, rows)


def draw(results: Results, tables: TableSet) -> None:
    performance(results, tables)
    comparisons(results, tables)
    if "confusion" in results.target.figures:
        confusion(results, tables)
