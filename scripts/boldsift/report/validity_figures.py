"""The audit's figure, and the permutations'."""

import numpy as np

from boldsift.report.figures import COLOURS, GREY, FigureSet, legend_above
from boldsift.report.results import Results, p_text
from boldsift.storage import read_tsv

PROTOCOLS = {
    "honest": "Honest",
    "tuned_on_test": "Settings chosen on the test folds",
    "selected_on_all": "Features chosen on everyone",
    "networks_on_all": "Networks fitted on everyone",
    "diagnosis_order": "Networks in diagnosis order",
}
LABELS = {"true": ("True labels", COLOURS[0]), "shuffled": ("Shuffled labels", COLOURS[1])}
COLUMNS = 4


def audit(results: Results, figures: FigureSet) -> None:
    rows = read_tsv(results.files.audit, ["accuracy"])
    accuracy = {(row["method"], row["protocol"], row["labels"]): row["accuracy"] for row in rows}
    protocols = {
        method: [name for name in PROTOCOLS if (method, name, "true") in accuracy]
        for method in dict.fromkeys(row["method"] for row in rows)
    }
    heights = [len(own) for own in protocols.values()]
    figure = figures.new(0.7 + 0.3 * len(heights) + 0.45 * sum(heights), 6)
    panels = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
    for axes, (method, own) in zip(panels[:, 0], protocols.items()):
        for offset, (labels, (words, colour)) in zip((-0.19, 0.19), LABELS.items()):
            values = 100 * np.array([accuracy[method, name, labels] for name in own])
            bars = axes.barh(np.arange(len(own)) + offset, values, 0.36, color=colour, label=words)
            gains = ["", *(f" ({value - values[0]:+.0f})" for value in values[1:])]
            axes.bar_label(bars, [f"{v:.0f}%{gain}" for v, gain in zip(values, gains)], padding=3)
        axes.axvline(50, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
        axes.set_yticks(range(len(own)), [PROTOCOLS[name] for name in own])
        axes.set(xlim=(0, 118), xticks=range(0, 101, 25), ylim=(len(own) - 0.5, -0.5))
        axes.set_title(results.labels[method], loc="left")
        axes.spines["bottom"].set_bounds(0, 100)
    panels[-1, 0].set_xlabel("Accuracy (%), and the points that a shortcut adds")
    legend_above(figure)
    shuffles = max(int(row["runs"]) for row in rows)
    noise = f"the mean of {shuffles} shuffles" if shuffles > 1 else "one shuffle, which is noisy"
    caption = (
        "Shuffled labels hold nothing to learn, so what a shortcut gains on them is invented. To "
        f"save time the audit runs one {rows[0]['folds']}-fold split of its own, in place of the "
        f"analysis's {results.protocol}, and {noise}. Shortcuts that do not apply are "
        "left out. None of these numbers is a result."
    )
    figures.add("audit", "What the usual shortcuts invent", caption, figure)


def permutations(results: Results, figures: FigureSet) -> None:
    if results.null.empty:
        return
    null = read_tsv(results.files.permutations, ["auc"])
    columns = min(COLUMNS, len(results.labels))
    rows = -(-len(results.labels) // columns)
    figure = figures.new(0.3 + 1.6 * rows, max(3, 1.8 * columns))
    for at, (method, label) in enumerate(results.labels.items(), 1):
        axes, own = figure.add_subplot(rows, columns, at), results.metrics[method]
        areas = [row["auc"] for row in null if row["method"] == method]
        axes.hist(areas, np.linspace(0, 1, 41).tolist(), color=GREY, alpha=0.5)
        axes.locator_params("y", integer=True)
        axes.axvline(own["auc"], color=figures.colour(method))
        axes.set(title=f"{label}: p {p_text(own['permutation_p'])}", xlabel="AUC", xlim=(0, 1))
    figure.axes[0].set_ylabel("Permutations")
    caption = (
        f"Grey: the whole nested procedure on {results.settings.permutations} permutations of "
        "the labels, within sites and with families kept together. The line is the result on the "
        "true labels. Each p-value is for its own method, without correction for the others."
    )
    figures.add("permutations", "Against chance", caption, figure)
