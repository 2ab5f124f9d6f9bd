"""The workflow's rules as a flow chart. A test holds it to the graph that Snakemake builds."""

from boldsift.report.figures import COLOURS, GREY, FigureSet

# Each rule's column, row, and the rules that it waits for last.
RULES = {
    "extract": (0, 0, []),
    "cohort": (1, 0, ["extract"]),
    "build_features": (2, 0, ["cohort"]),
    "folds": (2, 1, ["cohort"]),
    "tune": (3, 0, ["build_features", "folds"]),
    "select_features": (4, 0, ["tune"]),
    "train": (5, 0, ["select_features"]),
    "gather": (6, 0, ["train"]),
    "metrics": (7, 0, ["gather"]),
    "sweep": (3, -1, ["build_features"]),
    "draw_figures": (8, -1, ["metrics", "sweep"]),
    "draw_tables": (8, 1, ["metrics"]),
    "page": (9, 0, ["draw_figures", "draw_tables"]),
}
IN_FOLD = ("tune", "select_features", "train")


def rule_graph(figures: FigureSet) -> None:
    figure = figures.new(1.9)
    axes = figure.subplots()
    axes.set(xlim=(-0.5, 9.5), ylim=(1.5, -1.5))
    axes.axis("off")
    boxes = {}
    for name, (column, row, _) in RULES.items():
        fitted = name in IN_FOLD
        box = {
            "boxstyle": "round,pad=0.35",
            "linewidth": 0.8,
            "edgecolor": COLOURS[0] if fitted else GREY,
        }
        box["facecolor"] = "#dcecf7" if fitted else "white"
        boxes[name] = axes.text(
            column, row, name.replace("_", "\n"), ha="center", va="center", size=7, bbox=box
        )
    for name, (column, row, sources) in RULES.items():
        for source in sources:
            ends = {
                "patchA": boxes[source].get_bbox_patch(),
                "patchB": boxes[name].get_bbox_patch(),
            }
            arrow = {
                "arrowstyle": "-|>",
                "color": GREY,
                "linewidth": 0.7,
                "mutation_scale": 7,
            } | ends
            axes.annotate("", (column, row), RULES[source][:2], arrowprops=arrow)
    figures.add(
        "fig1_workflow",
        "The workflow",
        "Each box is a rule with cached outputs. The blue ones run inside each training set; no "
        "rule before them fits anything to the labels. For series and tables, a reading rule takes "
        "the place of extract.",
        figure,
        shows_data=False,
    )
