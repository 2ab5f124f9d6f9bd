"""Tables 1 to 5."""

import numpy as np

from boldsift.evaluation.statistics import holm
from boldsift.report.adjusting import adjusted, adjustment_note
from boldsift.report.demographics import demographics
from boldsift.report.n2en.edges import ranked_edges, selector
from boldsift.report.published import WARNING, beside_published
from boldsift.report.results import MEASURE_NAMES, Results, display, members, p_text
from boldsift.report.tables import TableSet
from boldsift.solvers import graphs, ttest

TOPOLOGY_THRESHOLD = 0.2
# Table 3 of Zhu, Huang and Xu. All are schizophrenia (SZ) against controls (HC).
PUBLISHED = [
    ("Zhu et al.", "Rest: edges, N2EN", "24 SZ + 21 HC", "95.56%", "100.00%", "90.48%"),
    *(
        (source, method, "n/a", accuracy, "n/a", "n/a")
        for source, method, accuracy in [
            ("Chyzhyk et al.", "Rest: ALFF", "87.67%"),
            ("Chyzhyk et al.", "Rest: fALFF", "82.19%"),
            ("Chyzhyk et al.", "Rest: ReHo", "84.19%"),
            ("Chyzhyk et al.", "Rest: VMHC", "91.19%"),
            ("Du et al.", "Rest: voxels", "93.00%"),
            ("Cao et al.", "Sensorimotor task: voxels", "83.11%"),
            ("Juneja et al.", "Auditory oddball task: voxels", "89.70%"),
            ("Juneja et al.", "Auditory oddball task: voxels", "92.00%"),
        ]
    ),
]


def five_measures(results: Results, tables: TableSet) -> None:
    measures = ("accuracy", "sensitivity", "specificity", "ppv", "npv")
    rows = [
        {"Method": results.labels[method]}
        | {MEASURE_NAMES[name]: display(row, name) for name in measures}
        for method, row in results.metrics.items()
    ]
    caption = (
        f"Under {results.protocol}. The predictive values (PPV, NPV) hold only for groups of these "
        "sizes. CNC, MTNC and FSGNC are reconstructions from the outlines in the paper."
    )
    tables.add("table2_performance", "Five measures", caption, rows)


def connections(results: Results, tables: TableSet, method: str) -> None:
    ranked = ranked_edges(results, method)
    rows = [
        {"Rank": row["rank"], "Region A": row["region"], "Region B": row["other_region"]}
        | {"Stronger in": results.positive if row["mean_weight"] > 0 else results.negative}
        | {"Mean weight": f"{abs(row['mean_weight']):.3g}", "Selected": f"{row['selected']:.0%}"}
        for row in ranked[: 3 * results.settings.top_n]
    ]
    caption = (
        f"The edges to which {results.labels[method]} gave most weight, as the mean over folds, "
        "and the share of folds that kept each. Edges that are stronger in either group are ranked "
        "apart, and take turns. Weights mean little where the classifier is at chance."
    )
    tables.add("table4_connections", "Altered connections", caption, rows)


def topology(results: Results, tables: TableSet) -> None:
    features = results.features(results.paper.methods[0])
    groups = members([results], features["ids"])
    rows = np.concatenate(list(groups.values()))
    people = [graphs.topology(features["correlations"][row], TOPOLOGY_THRESHOLD) for row in rows]
    values, positive = (
        adjusted(results, np.array([list(own.values()) for own in people]), rows),
        np.isin(rows, groups[results.positive]),
    )
    t, p = ttest.test(values, positive)
    table = [
        {"Measure": name}
        | {
            f"Mean in {group}": f"{own[side].mean():.3f} ± {own[side].std(ddof=1):.3f}"
            for group, side in zip(groups, (positive, ~positive))
        }
        | {"t": f"{t[at]:.2f}", "p": p_text(p[at]), "Holm p": p_text(holm(p)[at])}
        for at, (name, own) in enumerate(zip(people[0], values.T))
    ]
    caption = (
        "Mean ± standard deviation over people, with Student's t-test. Strength and diversity are "
        "the mean and variance of a region's correlations; the rest use edges above "
        f"{TOPOLOGY_THRESHOLD}. The paper does not define its overlap scores: these are "
        "neighbourhood overlap and its weighted form."
    )
    tables.add("table5_topology", "Topology", caption + adjustment_note(results), table)


def draw(results: Results, tables: TableSet) -> None:
    five_measures(results, tables)
    if method := selector(results):
        connections(results, tables, method)
    topology(results, tables)


def overview(contrasts: list[Results], tables: TableSet) -> None:
    demographics(contrasts, tables)
    rows = beside_published(contrasts, PUBLISHED)
    tables.add("table3_published", "Beside published figures", WARNING, rows)
