"""Tables 1 to 5."""

import pandas as pd

from boldsift.evaluation.statistics import holm
from boldsift.report.adjusting import adjusted, adjustment_note
from boldsift.report.brain_view import Layer, Mark, save_layers
from boldsift.report.demographics import demographics
from boldsift.report.estimates import p_text
from boldsift.report.explaining.stability import stability_cells, stability_words
from boldsift.report.n2en.edges import ranked_edges, selector
from boldsift.report.published import WARNING, beside_published, biomarker_table
from boldsift.report.results import Results
from boldsift.report.tables import TableSet
from boldsift.report.words import joined
from boldsift.solvers import graphs, ttest

TOPOLOGY_THRESHOLD = 0.2
OUTLINED = ("edges-cnc", "edges-mtnc", "edges-fsgnc")  # the paper does not give their details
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
        | {results.target.measures[name]: results.estimate(method, name).short for name in measures}
        for method in results.labels
    ]
    caption = (
        f"Under {results.protocol}. The predictive values (PPV, NPV) hold only for groups of these "
        "sizes."
    )
    if outlined := [results.labels[method] for method in OUTLINED if method in results.labels]:
        caption += f" We rebuilt {joined(outlined)} from the paper's outline."
    tables.add("table2_performance", "Five measures", caption, rows)


def _offer_to_viewer(results: Results, edges: pd.DataFrame, tables: TableSet) -> None:
    positions = results.positions(edges[["region", "other_region"]].to_numpy().ravel())
    if positions is None:
        return
    marks = [
        Mark(
            row.place,
            f"{row.region} to {row.other_region}",
            ends,
            row.mean_weight,
            f"Mean weight {row.mean_weight:.3g}",
        )
        for row, ends in zip(
            edges.itertuples(), positions.round().astype(int).reshape(-1, 2, 3).tolist()
        )
    ]
    legend = f"Red is stronger in {results.positive}, blue in {results.negative}; ranked apart."
    save_layers(tables.folder, "paper", [Layer("Table 4: altered connections", legend, marks)])


def connections(results: Results, tables: TableSet, method: str) -> None:
    edges = ranked_edges(results, method).head(3 * results.settings.top_n)
    if results.beats_chance(method):
        _offer_to_viewer(results, edges, tables)
    rows = [
        {"Rank": row.place, "Region A": row.region, "Region B": row.other_region}
        | {"Stronger in": results.positive if row.mean_weight > 0 else results.negative}
        | {"Mean weight": f"{abs(row.mean_weight):#.3g}", "Selected": f"{row.selected:.0%}"}
        | stability_cells(row.stability, row.null_stability)
        for row in edges.itertuples()
    ]
    caption = (
        f"The edges to which {results.labels[method]} gave most weight, as the mean over folds, "
        "and the share of folds that kept each, which is high on noise too. Edges that are "
        "stronger in either group are ranked apart, and take turns. "
        + stability_words(has_patterns=False)
    )
    caption, rows = biomarker_table(results, method, caption, rows)
    tables.add("table4_connections", "Altered connections", caption, rows)


def topology(results: Results, tables: TableSet) -> None:
    features = results.features(results.paper.methods[0])
    rows, labels = results.folds.rows, results.folds.labels
    people = [graphs.topology(features["correlations"][row], TOPOLOGY_THRESHOLD) for row in rows]
    values = adjusted(results, pd.DataFrame(people).to_numpy(), rows)
    t, p = ttest.test(values, labels)
    table = [
        {"Measure": name}
        | {
            f"Mean in {group}": f"{measure[side].mean():.3f} ± {measure[side].std(ddof=1):.3f}"
            for group, side in results.target.members(labels).items()
        }
        | {"t": f"{t[at]:z.2f}", "p": p_text(p[at]), "Holm p": p_text(holm(p)[at])}
        for at, (name, measure) in enumerate(zip(people[0], values.T))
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
