"""Table 1, the networks' densities, and the regions of Fig. 4."""

from boldsift.report.adjusting import adjustment_note
from boldsift.report.demographics import demographics
from boldsift.report.estimates import p_text
from boldsift.report.results import Results
from boldsift.report.ssn.networks import clustering_of, differing_regions, in_words, tested_network
from boldsift.report.tables import TableSet


def performance(contrasts: list[Results], tables: TableSet) -> None:
    rows = [
        {"Method": label}
        | {
            f"{results.title}: {results.target.measures[name]}": results.estimate(
                method, name
            ).short
            for results in contrasts
            for name in ("accuracy", "auc", "sensitivity")
        }
        for method, label in contrasts[0].labels.items()
    ]
    caption = (
        f"Under {contrasts[0].protocol}. A name is the network (PC, GCS or SSN), then the reducer: "
        "P for PCA, L for the lasso, S for one sparse autoencoder, SS for two. The best of many "
        "is optimistic; each contrast's own table has intervals and tests. With unequal "
        "groups, naming everyone as the larger one scores a high accuracy: read it beside the AUC."
    )
    tables.add("table1_performance", "Every method on every contrast", caption, rows)


def densities(contrasts: list[Results], tables: TableSet) -> None:
    rows = []
    for name in sorted(set().union(*contrasts[0].paper.networks.values())):
        features = clustering_of(contrasts[0], name)
        rows.append(
            {"Network": in_words(name), "Density": f"{features['density'].mean():.1%}"}
            | {"Converged": "yes" if features["converged"] else "no", "File": f"{name}.npz"}
        )
    caption = (
        "The share of possible edges that are not zero, after symmetrising. These networks are "
        "fitted on the whole cohort, for the figures and the cohort's networks folder; the "
        "classifiers use networks that are fitted on each training set."
    )
    tables.add("densities", "Network density", caption, rows)


def regions(contrasts: list[Results], tables: TableSet) -> None:
    name = tested_network(contrasts)
    rows = [
        {"Contrast": results.title, "Region": row.region}
        | {"Higher in": results.positive if row.t > 0 else results.negative}
        | {"t": f"{row.t:.2f}", "Holm p": p_text(row.p)}
        for results in contrasts
        for row in differing_regions(results, name).itertuples()
    ]
    caption = (
        f"Clustering coefficients of one network ({in_words(name)}), corrected over regions. They "
        "describe the groups and feed no classifier. The tests treat people as independent, which "
        "relatives are not." + adjustment_note(contrasts[0])
    )
    tables.add("fig4_regions", "The regions that differ most", caption, rows)


def overview(contrasts: list[Results], tables: TableSet) -> None:
    demographics(contrasts, tables, "demographics")
    densities(contrasts, tables)
    performance(contrasts, tables)
    regions(contrasts, tables)
