"""The methods that have names: presets of parts, and `auto`."""

from collections.abc import Iterable
from dataclasses import replace

from boldsift.errors import StudyError
from boldsift.parts.base import load
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS, SELECTORS
from boldsift.parts.imported import PATH
from boldsift.parts.selectors.ttest import TTestOfRegions
from boldsift.settings.recipes import NUMBER, Recipe
from boldsift.study.entries import Entry, Kind, Use, compose

PLAIN_SVM = Use(MODELS["svm"], fixed={"C": 1})
EDGE_SETTINGS = ["gamma1", "gamma2", "sparsity", "threshold", "direction"]  # in the grids' order


def _band_methods(features: str, levels: int) -> dict[str, Entry]:
    hierarchy = Use(SELECTORS["hts"], {"levels": [levels]})
    selectors = {
        "hts": ("H-TS", hierarchy, 0.6),
        "ht": ("H-T", replace(hierarchy, fixed={"beta": 0}), 0.06),
        "hs": ("H-S", replace(hierarchy, fixed={"lambda": 0}), 0.1),
        "mtfl": ("MTFL", Use(SELECTORS["mtfl"]), 0.08),
        "enet": ("Elastic net", Use(SELECTORS["enet"]), 0.3),
        "lasso": ("Lasso", Use(SELECTORS["enet"], fixed={"l2": 0}), 0.08),
        "ttest": ("t-test", Use(SELECTORS["significant"]), 0.02),
    }
    return {
        f"{features}-{name}": replace(
            compose(label, style, [Use(FEATURES[features])], None, selector, PLAIN_SVM),
            seconds=seconds,
        )
        for style, (name, (label, selector, seconds)) in enumerate(selectors.items())
    }


def _in_papers_order(entry: Entry) -> Entry:
    ordered = {name: entry.parameters[name] for name in EDGE_SETTINGS if name in entry.parameters}
    return replace(entry, parameters=ordered)


def _on_edges(label: str, style: int, selector: Use | None, seconds: float) -> Entry:
    pearson = Use(FEATURES["pearson"], {"threshold": [0, 0.2]})
    model = Use(MODELS["kda"]) if selector else PLAIN_SVM
    entry = compose(label, style, [pearson], MEASURES["edges"], selector, model)
    return replace(_in_papers_order(entry), seconds=seconds)


def _cnc() -> Entry:
    binary, selector = Use(FEATURES["binary"]), Use(TTestOfRegions)
    entry = compose("CNC", 2, [binary], MEASURES["clustering"], selector, PLAIN_SVM)
    # No job measures its networks beforehand, since a sweep asks for other thresholds.
    return replace(_in_papers_order(entry), kinds=[Kind("correlations")], seconds=0.02)


def _on_graphs(label: str, style: int, selector: str, seconds: float) -> Entry:
    pearson, part = Use(FEATURES["pearson"], fixed={"threshold": 0}), SELECTORS[selector]
    model = Use(MODELS[part.only_for])
    entry = compose(label, style, [pearson], MEASURES["edges"], Use(part), model)
    return replace(entry, seconds=seconds)


def _edge_methods() -> dict[str, Entry]:
    """The t-test and the lasso keep the colours that they have among the fALFF methods."""
    lasso = Use(SELECTORS["n2en"], fixed={"gamma2": 0, "direction": "both"})
    return {
        "edges-n2en": _on_edges("N2EN", 0, Use(SELECTORS["n2en"]), 0.1),
        "edges-svm": _on_edges("SVM", 1, None, 0.01),
        "edges-cnc": _cnc(),
        "edges-mtnc": _on_graphs("MTNC", 3, "subnetworks", 0.06),
        "edges-fsgnc": _on_graphs("FSGNC", 4, "subgraphs", 0.1),
        "edges-ttest": _on_edges("t-test", 6, Use(SELECTORS["ttest"]), 0.03),
        "edges-lasso": _on_edges("Lasso", 5, lasso, 0.1),
        "edges-tikhonov": _on_edges("Tikhonov", 7, Use(SELECTORS["tikhonov"]), 0.05),
        "edges-laplacian": _on_edges("Laplacian score", 8, Use(SELECTORS["laplacian"]), 0.03),
        "edges-sparsity": _on_edges("Sparsity score", 9, Use(SELECTORS["sparsity"]), 0.04),
    }


def _network_methods() -> dict[str, Entry]:
    networks = {
        "pc": Use(FEATURES["pearson"], fixed={"threshold": 0}),
        "gcs": Use(FEATURES["gcs"]),
        "ssn": Use(FEATURES["ssn"]),
    }
    letters = {"pca": "P", "lasso": "L", "sae": "S", "ssae": "SS"}
    methods = {}
    for row, (network, features) in enumerate(networks.items()):
        for column, (name, letter) in enumerate(letters.items()):
            label, style = network.upper() + letter, 4 * (2 - row) + 3 - column
            selector = Use(SELECTORS[name])
            methods[f"{network}-{name}"] = replace(
                compose(label, style, [features], MEASURES["clustering"], selector, PLAIN_SVM),
                seconds=selector.part.seconds * (1 + 2 * row),
                greedy=True,
                shares=f"{network} autoencoders" if name in ("sae", "ssae") else "",
                has_network_jobs=True,
            )
    return methods


def _unselected(label: str, style: int, model: str, features: str, measure: str = "") -> Entry:
    kinds = [Use(FEATURES[features])]
    return compose(label, style, kinds, MEASURES.get(measure), None, Use(MODELS[model]))


def _cpm() -> Entry:
    pearson = Use(FEATURES["pearson"], fixed={"threshold": 0})
    parts = MEASURES["edges"], Use(SELECTORS["correlated"]), Use(MODELS["sums"])
    return compose("CPM", 9, [pearson], *parts)


COVARIATES = "covariates-logistic"
METHODS = {
    **_band_methods("falff", levels=5),
    **_band_methods("maps", levels=5),
    **_band_methods("tables", levels=3),
    **_edge_methods(),
    **_network_methods(),
    "tangent-logistic": _unselected("Tangent", 10, "logistic", "tangent", "edges"),
    COVARIATES: _unselected("Covariates", 12, "logistic", "covariates"),
    "tangent-ridge": _unselected("Tangent ridge", 10, "ridge", "tangent", "edges"),
    "covariates-ridge": _unselected("Covariates", 12, "ridge", "covariates"),
    "cpm": _cpm(),
    "auto": Entry(
        "Auto",
        [Kind("views")],
        Recipe("boldsift.methods.auto:Auto"),
        11,
        seconds=0.01,
        labellings_at_once=True,
    ),
}


def auto_with(beside: Iterable[str]) -> Entry:
    """`auto`, with a view for each source that stands beside a cohort's main one."""
    auto, further = METHODS["auto"], [Kind(kind) for kind in beside]
    recipe = replace(auto.recipe, beside=len(further))
    return replace(auto, kinds=auto.kinds + further, recipe=recipe)


def baseline(target: str) -> str:
    """The method that has the covariates alone."""
    return "covariates-ridge" if target == NUMBER else COVARIATES


def _require_regression(name: str, recipe: Recipe) -> None:
    for ingredient in filter(None, [recipe.selector, recipe.model]):
        if not (part := load(ingredient.implementation)).regresses:
            alike = name.replace("-logistic", "-ridge")
            instead = alike if alike != name and alike in METHODS else "another method"
            raise StudyError(
                f"{name} cannot predict a number, since {ingredient.fixed.get(PATH, part.name)} "
                f"only tells groups apart. Use {instead}."
            )


def for_target(name: str, entry: Entry, target: str) -> Entry:
    """The method as it learns that kind of target."""
    if target == NUMBER:
        _require_regression(name, entry.recipe)
    return replace(entry, recipe=replace(entry.recipe, target=target))
