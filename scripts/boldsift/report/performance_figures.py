"""The figures that every contrast gets."""

from matplotlib.axes import Axes

from boldsift.report.figures import GREY, FigureSet
from boldsift.report.results import MEASURE_NAMES, Results
from boldsift.report.roc import mean_curve


def plot_roc(axes: Axes, results: Results, figures: FigureSet) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle=":")
    for method, label in results.labels.items():
        curve = mean_curve(results.outcomes[method])
        area = results.metrics[method]["auc"]
        axes.plot(*curve, label=f"{label} ({area:.2f})", clip_on=False, **figures.line(method))
    axes.set(xlabel="1 - specificity", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1))
    axes.set_title(results.title)


def roc(results: Results, figures: FigureSet) -> None:
    figure = figures.new(3.9, 5.2)
    plot_roc(figure.subplots(), results, figures)
    figure.legend(loc="outside right center", title="Method (AUC)", alignment="left")
    figures.add(
        "roc",
        "ROC curves",
        f"Everyone's held-out scores under {results.protocol}, each on the scale that its fold's "
        f"training set gave. The positive class is {results.positive}. The nearer the top left, "
        "the better; the diagonal is guessing.",
        figure,
    )


def metrics(results: Results, figures: FigureSet) -> None:
    figure = figures.new(1.1 + 0.24 * len(results.labels))
    shown = ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "auc")
    for axes, measure in zip(figure.subplots(1, len(shown), sharey=True), shown):
        axes.axvline(0.5, color=GREY, linewidth=0.6, linestyle=":")
        for at, method in enumerate(results.labels):
            row, colour = results.metrics[method], figures.colour(method)
            axes.plot([row[f"{measure}_low"], row[f"{measure}_high"]], [at, at], color=colour)
            axes.plot(row[measure], at, "o", color=colour, markersize=4, clip_on=False)
        axes.set(title=MEASURE_NAMES[measure], xlim=(0, 1), ylim=(len(results.labels) - 0.5, -0.5))
        axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "", "0.5", "", "1"])
        axes.set_yticks(range(len(results.labels)), list(results.labels.values()))
    figure.suptitle(results.title, size=9)
    figures.add(
        "metrics",
        "Performance",
        f"Each dot is a method's result on held-out people under {results.protocol}; each line is "
        "its 95% interval, widened because folds share training data.",
        figure,
    )


def differences(results: Results, figures: FigureSet) -> None:
    first, *others = results.labels
    figure = figures.new(0.9 + 0.24 * len(others), 4.5)
    axes = figure.subplots()
    axes.axvline(0, color=GREY, linewidth=0.6, linestyle=":")
    for at, method in enumerate(others):
        row, colour = results.metrics[method], figures.colour(method)
        axes.plot([row["auc_difference_low"], row["auc_difference_high"]], [at, at], color=colour)
        clear = results.first_beats(method) or results.beats_first(method)
        face = colour if clear else "white"
        axes.plot(row["auc_difference"], at, "o", color=colour, markerfacecolor=face, markersize=5)
    reach = max(map(abs, axes.get_xlim()))
    axes.set(xlim=(-reach, reach), ylim=(len(others) - 0.5, -0.5), title=results.title)
    axes.set_xlabel(f"AUC less that of {results.labels[first]}")
    axes.set_yticks(range(len(others)), [results.labels[method] for method in others])
    figures.add(
        "differences",
        "Differences in AUC",
        "Each line is a paired 95% interval. A filled dot differs from the first method after "
        "Holm's correction, with neither AUC below chance.",
        figure,
    )


def draw(results: Results, figures: FigureSet) -> None:
    metrics(results, figures)
    roc(results, figures)
    if len(results.labels) > 1:
        differences(results, figures)
