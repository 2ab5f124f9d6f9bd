"""Whether more people would help the first method."""

from boldsift.report.figures import FigureSet, guide
from boldsift.report.results import Results, read_table


def draw(results: Results, figures: FigureSet) -> None:
    points, target = read_table(results.files.learning_curve), results.target
    if len(points) < 2:
        return
    figure = figures.new(2.5, 3.6)
    axes, colour = figure.subplots(), figures.colour(results.first)
    people = points["training_people"]
    value, low, high = (points[target.headline + end] for end in ("", "_low", "_high"))
    guide(axes, target.chance, "y")
    axes.fill_between(people, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.plot(people, value, "o-", color=colour, markersize=3.5)
    axes.set(xlabel="People in the training set", ylabel=target.measures[target.headline])
    axes.set_xlim(left=0)
    axes.set_ylim(top=1.02)
    repeat = " of the first repeat" if results.settings.cv.repeats > 1 else ""
    caption = (
        f"{results.labels[results.first]} on the same held-out people{repeat}, when each training "
        "set is cut to a part, with 95% intervals. A curve that still rises suggests that more "
        "people would help. Each fold keeps the settings, and any networks fitted without labels, "
        "of its whole training set, which may flatter the smaller sizes."
    )
    figures.add("learning_curve", "Learning curve", caption, figure)
