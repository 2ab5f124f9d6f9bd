"""The figures that every target gets, and those that a kind of target names."""

import numpy as np
from matplotlib.axes import Axes

from boldsift.report.estimates import Estimate
from boldsift.report.figures import GREY, FigureSet, guide, wrapped
from boldsift.report.performance_tables import confusion_counts, shown_measures
from boldsift.report.results import Results
from boldsift.report.roc import roc
from boldsift.report.words import measure_in_text

MOST_MEASURES = 6  # side by side


def _row_height(results: Results) -> float:
    lines = max(wrapped(label).count("\n") for label in results.labels.values())
    return 0.2 + 0.13 * lines


def _forest(
    axes: Axes, estimates: dict[str, Estimate], figures: FigureSet, filled: list[str]
) -> None:
    """A dot and an interval per method, from the top."""
    rows, colours = range(len(estimates)), [figures.colour(method) for method in estimates]
    value, low, high = np.transpose([(e.value, e.low, e.high) for e in estimates.values()])
    faces = [figures.colour(method) if method in filled else "white" for method in estimates]
    axes.hlines(rows, low, high, colours)
    axes.scatter(value, rows, 16, faces, edgecolors=colours, zorder=3, clip_on=False)
    axes.set(ylim=(len(estimates) - 0.5, -0.5), yticks=[])


def metrics(results: Results, figures: FigureSet) -> None:
    measures, methods, target = shown_measures(results), list(results.labels), results.target
    height = 0.55 + _row_height(results) * len(methods)
    figure, panels = figures.panels(len(measures), MOST_MEASURES, height, 1.9)
    for axes, (measure, name) in zip(panels, measures.items()):
        estimates = {method: results.estimate(method, measure) for method in methods}
        _forest(axes, estimates, figures, methods)
        axes.set_xlabel(wrapped(name, 16))
        if estimates[results.first].is_share:
            axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
            guide(axes, 1 / len(results.names))
        elif measure == "auc":
            axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
            guide(axes, target.chance)
        else:
            axes.locator_params("x", nbins=4)
            guide(axes, 0)
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_yticks(range(len(methods)), map(wrapped, results.labels.values()))
    figure.suptitle(wrapped(results.title, 90), size=9)
    caption = (
        f"Each dot is a method's result on held-out people under {results.protocol}; each line is "
        "its 95% interval, widened because folds share training data."
    )
    figures.add("metrics", "Performance", caption, figure)


def differences(results: Results, figures: FigureSet) -> None:
    first, *others = results.labels
    headline = results.target.headline
    name = measure_in_text(results, headline)
    figure = figures.new(0.95 + _row_height(results) * len(others), 4.5)
    axes = figure.subplots()
    estimates = {method: results.estimate(method, f"{headline}_difference") for method in others}
    clear = [m for m in others if results.differs_from_first(m)]
    _forest(axes, estimates, figures, clear)
    guide(axes, 0)
    reach = max(map(abs, axes.get_xlim()))
    axes.set(xlim=(-reach, reach), title=wrapped(results.title, 40))
    axes.set_xlabel(wrapped(f"Difference in {name} from {results.labels[first]}", 45))
    axes.locator_params("x", nbins=5)
    axes.set_yticks(range(len(others)), [wrapped(results.labels[method]) for method in others])
    caption = (
        f"Each line is a paired 95% interval, and left of 0 is worse than {results.labels[first]}. "
        f"A filled dot differs after Holm's correction, with neither {name} below chance."
    )
    figures.add("differences", f"Differences in {name}", caption, figure)


def confusion(results: Results, figures: FigureSet) -> None:
    names = [wrapped(name, 14) for name in results.names]
    side = 1.25 + 0.38 * len(names)
    figure, panels = figures.panels(len(results.labels), 3 if side < 2.5 else 2, side, side)
    for axes, (method, label) in zip(panels, results.labels.items()):
        counts = confusion_counts(results, method).to_numpy()
        shares = 100 * counts / counts.sum(1, keepdims=True)
        image = axes.imshow(shares, "Blues", vmin=0, vmax=100, aspect="auto", interpolation="none")
        for (row, column), share in np.ndenumerate(shares):
            text = f"{round(counts[row, column], 1):g}\n{share:.0f}%"
            colour = "white" if share > 60 else "black"
            axes.text(column, row, text, ha="center", va="center", size=7, color=colour)
        axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
        axes.set(title=wrapped(label), xlabel="Predicted group", yticks=[])
        axes.spines[:].set_visible(False)
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_yticks(range(len(names)), names)
            axes.set_ylabel("True group")
    figure.colorbar(image, ax=panels, label="Share of the true group (%)", shrink=0.7, aspect=25)
    caption = (
        f"Where each group's held-out people were placed under {results.protocol}: their number, "
        "as the mean over any repeats, and their share. The diagonal is each group's sensitivity."
    )
    figures.add("confusion", "Confusion matrices", caption, figure)


def predicted(results: Results, figures: FigureSet) -> None:
    rows, column = results.predictions.query("repeat == 1"), wrapped(results.title, 20)
    values = rows[["observed", "predicted"]].to_numpy()
    limits = values.min() - 0.04 * np.ptp(values), values.max() + 0.04 * np.ptp(values)
    figure, panels = figures.panels(len(results.labels), 3, 2.4, 2.3)
    for axes, (method, label) in zip(panels, results.labels.items()):
        people = rows[rows.method == method]
        axes.plot(limits, limits, color=GREY, linewidth=0.6, linestyle=":")
        size, colour = 10 if len(people) < 300 else 4, figures.colour(method)
        axes.scatter(people.observed, people.predicted, size, colour, alpha=0.7, linewidths=0)
        r, error = (results.estimate(method, measure).short for measure in ("r", "mae"))
        axes.set(xlim=limits, ylim=limits, title=f"{wrapped(label)}\nr = {r}, MAE = {error}")
        axes.set(xlabel=f"Observed {column}", ylabel=f"Predicted {column}")
        axes.locator_params(nbins=4)
    caption = (
        f"A dot per held-out prediction under {results.protocol}; on the dotted line it would be "
        "exact. MAE is the mean absolute error."
    )
    if results.settings.cv.repeats > 1:
        caption += " The dots are the first repeat's, and r and MAE the means of all."
    figures.add("predicted", "Predicted against observed", caption, figure)


OF_TARGETS = {"roc": roc, "confusion": confusion, "predicted": predicted}


def draw(results: Results, figures: FigureSet) -> None:
    metrics(results, figures)
    for name in results.target.figures:
        OF_TARGETS[name](results, figures)
    if len(results.labels) > 1:
        differences(results, figures)
