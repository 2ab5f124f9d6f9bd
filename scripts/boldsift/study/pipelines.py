"""A config's `pipelines`, as methods. A crossing that makes no sense is refused with the reason."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from boldsift.config.checking import checked
from boldsift.errors import StudyError, about, listing, nearest
from boldsift.parts import imported
from boldsift.parts.base import Part
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS, SELECTORS
from boldsift.parts.feature import Measure, Network
from boldsift.parts.features.joint import GroupConstrained
from boldsift.parts.selector import Selector
from boldsift.storage import Record
from boldsift.study.entries import Entry, Use, compose, settings_rules
from boldsift.study.features import FILES
from boldsift.study.imports import imported_use
from boldsift.study.methods import METHODS

MOST_KINDS = 16
# A method's folder lies beside these, and its files are listed beside those of these roles.
RESERVED = ("figures", "tables", "fold_networks", "folds", "fitted", "summary")


def _name_and_settings(given: Any) -> tuple[str, Record]:
    settings = dict(given) if isinstance(given, Mapping) else {"name": given}
    if not isinstance(name := settings.pop("name", None), str):
        raise StudyError(f"expected a name, or a mapping of 'name' and settings; got {given!r}.")
    return name, settings


def _declared(name: str, settings: Record, known: Mapping[str, type[Part]]) -> Use:
    if name not in known:
        raise StudyError(f"there is no '{name}'. {nearest(name, known)}")
    return Use(known[name], checked(settings, settings_rules(known[name].parameters()), [name]))


def _features(given: Any) -> Use:
    name, settings = _name_and_settings(given)
    atlas = settings.pop("atlas", None)
    use = _declared(name, settings, FEATURES)
    if atlas is not None and not FILES[FEATURES[name].reads].of_series:
        raise StudyError(f"{name} do not come from an atlas. Remove 'atlas'.")
    return replace(use, atlas=None if atlas is None else str(atlas))


def _fitted_part(
    given: Any, known: Mapping[str, type[Part]], other: type[imported.Imported], seed: int | None
) -> Use:
    name, settings = _name_and_settings(given)
    if "." not in name:
        return _declared(name, settings, known)
    if seed is None:
        raise StudyError(f"a saved model may not name code to import, as '{name}' does.")
    return imported_use(other, name, settings, seed)


def _measure(given: Any, features: list[Use]) -> type[Measure] | None:
    if any(issubclass(use.part, Network) for use in features):
        name, settings = _name_and_settings(given or "edges")
        _declared(name, settings, MEASURES)
        return MEASURES[name]
    if given:
        raise StudyError("it is taken from a network, and these features hold none. Remove it.")
    return None


def _require_selectable(selector: type[Part], features: list[Use]) -> None:
    assert issubclass(selector, Selector)
    kinds = [FEATURES[use.part.name] for use in features]
    if all(kind.clinical for kind in kinds):
        raise StudyError("covariates are always kept, so there is nothing to select. Remove it.")
    flat = [kind.name for kind in kinds if not kind.in_tasks and not kind.clinical]
    if selector.needs_tasks and flat:
        raise StudyError(
            f"{selector.name} ties together several bands or views of the same places, and "
            f"{listing(flat)} has only one. Use falff, maps or tables, or another selector."
        )


def _require_graphs(
    features: list[Use], measure: type[Measure] | None, selector: Use | None, model: Use
) -> None:
    """A selector that makes graphs and the model that reads them come only together."""
    reader = getattr(selector.part, "only_for", "") if selector else ""
    maker = getattr(model.part, "only_for", "")
    if selector and reader and model.part.name != reader:
        raise StudyError(f"{selector.part.name} makes graphs, which need the model {reader}.")
    if maker and not reader:
        raise StudyError(f"{model.part.name} reads graphs, which need 'select: {maker}'.")
    if maker and (len(features) > 1 or measure is not MEASURES["edges"]):
        raise StudyError(f"{maker} needs the edges of one network, and no other features.")


def _candidates(*uses: Use | None) -> int:
    return math.prod(len(each.default) for use in uses if use for each in use.parameters.values())


def pipeline_entry(name: str, config: Record, seed: int | None, number: int = 0) -> Entry:
    """Without a seed the pipeline is a saved model's, and may import nothing."""
    with about("features"):
        listed = config["features"]
        features = list(map(_features, listed if isinstance(listed, list) else [listed]))
        if not 0 < len(features) <= MOST_KINDS:
            raise StudyError(f"give from 1 to {MOST_KINDS} kinds.")
        if twice := [use for at, use in enumerate(features) if use in features[:at]]:
            raise StudyError(f"{twice[0].part.name} is listed twice.")
    with about("measure"):
        measure = _measure(config.get("measure"), features)
    selector = None
    with about("select"):
        if config.get("select"):
            selector = _fitted_part(config["select"], SELECTORS, imported.ImportedTransformer, seed)
            _require_selectable(selector.part, features)
    with about("model"):
        model = _fitted_part(config["model"], MODELS, imported.ImportedModel, seed)
        _require_graphs(features, measure, selector, model)
    entry = compose(name, number, features, measure, selector, model)
    (first, *others), fitted = features, [use for use in (selector, model) if use]
    is_joint = issubclass(first.part, GroupConstrained) and not others and not first.atlas
    seconds = entry.seconds + model.part.seconds * (_candidates(selector, model) - 1)
    return replace(
        entry,
        seconds=seconds * _candidates(*features),
        has_network_jobs=is_joint and measure is MEASURES["clustering"],
        pipeline=config,
        files=sorted({file for use in fitted for file in use.files}),
        is_saved=not any(issubclass(use.part, imported.Imported) for use in fitted),
    )


def require_free_name(name: str) -> None:
    if name.casefold() in (*METHODS, *RESERVED):
        raise StudyError("that name is taken by a method or by the results. Choose another.")
