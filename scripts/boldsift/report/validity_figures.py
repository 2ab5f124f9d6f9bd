"""The audit's figure, and the permutations'."""

import numpy as np
import pandas as pd

from boldsift.report.estimates import p_words
from boldsift.report.figures import COLOURS, GREY, FigureSet, guide, legend_above, wrapped
from boldsift.report.results import Results, read_table
from boldsift.report.words import counted, measure_in_text

PROTOCOLS = {
    "honest": "Nested cross-validation",
    "tuned_on_test": "Settings chosen on the test folds",
    "selected_on_all": "Features chosen on everyone",
    "networks_on_all": "Networks fitted on everyone",
    "diagnosis_order": "Networks in the labels' order",
}
COLUMNS = 4
LEAST_EXCESS = 0.03  # of a null's mean over chance, that a caption explains


def audit(results: Results, figures: FigureSet) -> None:
    rows, measure = read_table(results.files.audit), results.target.headline
    by_method = {
        method: table.pivot(index="protocol", columns="labels", values=measure)
        for method, table in rows.groupby("method", sort=False)
    }
    heights = [len(table) for table in by_method.values()]
    figure = figures.new(0.8 + 0.3 * len(heights) + 0.42 * sum(heights), 6)
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    lowest = min(0, rows[measure].min())
    for axes, (method, table) in zip(panels, by_method.items()):
        table = table.loc[[name for name in PROTOCOLS if name in table.index]]
        for offset, labels, colour in zip((-0.19, 0.19), ("true", "shuffled"), COLOURS):
            values, places = table[labels].to_numpy(), np.arange(len(table)) + offset
            axes.barh(places, values, 0.36, color=colour, label=f"{labels.capitalize()} labels")
            for at, value in enumerate(values):
                gain = f" ({value - values[0]:+z.2f})" if at else ""
                text = f" {value:z.2f}{gain}"
                axes.text(max(value, 0), places[at], text, va="center")
        guide(axes, results.target.chance)
        axes.set_yticks(range(len(table)), [PROTOCOLS[name] for name in table.index])
        axes.set(xticks=np.linspace(0, 1, 5), ylim=(len(table) - 0.5, -0.5))
        axes.set_xlim(1.1 * lowest, 1.25)
        folds, shuffles = rows.loc[rows.method == method, ["folds", "runs"]].max()
        title = f"{results.labels[method]}: {folds} folds, {counted(shuffles, 'shuffle')}"
        axes.set_title(wrapped(title, 50), loc="left")
        axes.spines["bottom"].set_bounds(1.1 * lowest, 1)
    name = results.target.measures[measure]
    panels[-1].set_xlabel(f"{name}, and in brackets what a shortcut adds")
    legend_above(figure)
    caption = (
        "Shuffled labels hold nothing to learn, so what a shortcut gains on them is invented. "
        "Their bars are the mean over the shuffles that each title counts; one alone is noisy. To "
        "save time the audit runs one split of its own, in place of the analysis's "
        f"{results.protocol}. Shortcuts that do not apply are left out. None of these numbers is "
        "a result."
    )
    figures.add("audit", "What the usual shortcuts invent", caption, figure)


def lies_above(null: pd.Series, chance: float) -> bool:
    """Whether shuffled labels do clearly better than guessing."""
    return null.mean() - chance > max(LEAST_EXCESS, 3 * null.sem())


def permutations(results: Results, figures: FigureSet) -> None:
    if results.null.empty:
        return
    headline, chance = results.target.headline, results.target.chance
    by_method = results.null.groupby("method", sort=False)[headline]
    figure, panels = figures.panels(by_method.ngroups, COLUMNS, 1.55, 1.8 + (by_method.ngroups < 3))
    bins = np.linspace(2 * chance - 1, 1, 41)
    for axes, (method, null) in zip(panels, by_method):
        row, counts = results.overall.loc[method], np.histogram(null, bins)[0]
        axes.stairs(counts, bins, fill=True, color=GREY, alpha=0.5)
        axes.axvline(row[headline], color=figures.colour(method), clip_on=False)
        test = f"{p_words(row.permutation_p)}, {counted(len(null), 'run')}"
        axes.set_title(f"{wrapped(results.labels[method])}\n{test}", size=8)
        axes.set(xlim=(bins[0], 1), xticks=[bins[0], chance, 1], yticks=[0, counts.max()])
        axes.set_xlabel(results.target.measures[headline])
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel("Permutations")
    caption = (
        f"Grey: the {measure_in_text(results, headline)} of the whole nested procedure on permuted "
        "labels, within any sites and respecting any families. The line is the result on the true "
        "labels. Each p-value is for its own method, without correction for the others."
    )
    if any(lies_above(null, chance) for _, null in by_method):
        caption += (
            f" The grey can lie above {chance:g} where sites or families go with the outcome: the "
            "permutations keep that link, so the test asks what a method finds beyond it."
        )
    figures.add("permutations", "Against chance", caption, figure)
