"""Rewrites the tables of config.md and parts.md from the declarations: `make reference`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import yaml

from boldsift.config.schema import cohort_schema, schema
from boldsift.parts.base import Parameter, Part, grouped, load
from boldsift.parts.catalogue import FEATURES, MEASURES, MODELS, SELECTORS
from boldsift.report.glossary import TERMS
from boldsift.report.words import capitalised
from boldsift.settings.recipes import Ingredient
from boldsift.sources.catalogue import SOURCES
from boldsift.storage import Record
from boldsift.study.entries import Entry
from boldsift.study.methods import METHODS

DOCS = Path(__file__).parent
MARK = "<!-- `make reference` writes all that follows from the declarations. Edit those. -->\n"
KINDS_OF_COHORT: dict[tuple[str, ...], str] = {
    ("scans", "bare scans"): "scans",
    ("scans",): "scans with confounds files",
    ("series",): "series",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def code(*names: object) -> str:
    return ", ".join(f"`{name}`" for name in names)


def as_typed(value: object) -> str:
    """As it is written in a config; empty for nothing."""
    if value in (None, [], {}):
        return ""
    return code(yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=999)[1:-2])


def default_of(rules: Record) -> str:
    if "x-default" in rules:
        by_value = grouped(rules["x-default"], lambda kind: as_typed(rules["x-default"][kind]))
        return "; ".join(
            f"{value} for {KINDS_OF_COHORT[tuple(kinds)]}"
            for value, kinds in by_value.items()
            if value
        )
    for name, value in rules.items():
        if name == "default" or name.startswith("x-unless-"):
            return as_typed(value)
    return rules.get("x-absent", "")


def by_name(rules: Record) -> Record:
    """The rules of each entry, where a key holds entries that the user names."""
    return rules.get("additionalProperties") or {}


def key_row(name: str, rules: Record, parent: Record) -> list[str]:
    is_required = name.rpartition(".")[2] in parent.get("required", [])
    meaning, choices = rules["x-meaning"], rules.get("items", rules).get("enum")
    if choices and code(choices[0]) not in meaning:
        meaning += f". The choices are {code(*choices)}"
    return [code(name), "Required" if is_required else default_of(rules), meaning]


def key_rows(parent: Record, prefix: str = "") -> Iterator[list[str]]:
    """A row for each key at any depth, but for those that only gather other keys."""
    for key, rules in parent.get("properties", {}).items():
        if "x-meaning" in rules or "properties" not in rules:
            yield key_row(prefix + key, rules, parent)
        yield from key_rows(rules, f"{prefix}{key}.")
        if key != "atlases":  # each is like `atlas`
            yield from key_rows(by_name(rules), f"{prefix}{key}.<name>.")


def source_rows() -> Iterator[list[str]]:
    """Each source's own key, and then the keys that go beside one."""
    for source in SOURCES:
        main_key = {source.key: source.rules[source.key]}
        for name, default, meaning in key_rows({"properties": main_key}):
            yield [name, "", default, meaning]
    beside = [(key, source) for source in SOURCES for key in source.rules if key != source.key]
    for key, pairs in grouped(beside, lambda pair: pair[0]).items():
        owners = [source for _, source in pairs]
        for name, default, meaning in key_rows({"properties": {key: owners[0].rules[key]}}):
            yield [name, code(*(owner.key for owner in owners)), default, meaning]


def config_sections() -> Iterator[str]:
    header, top = ["Key", "Default", "Meaning"], schema()
    yield "## The top level"
    yield table(header, (key_row(key, rules, top) for key, rules in top["properties"].items()))
    of_sources = {key for source in SOURCES for key in source.rules}
    for section, rules in top["properties"].items():
        entry = by_name(rules) or rules
        if "properties" not in entry:
            continue
        keys = entry["properties"]
        if entry is cohort_schema():
            keys = {key: each for key, each in keys.items() if key not in of_sources}
        yield f"## {section.capitalize()}"
        yield table(header, key_rows(entry | {"properties": keys}))
        if entry is cohort_schema():
            yield "### Sources"
            yield table(["Key", "Beside", "Default", "Meaning"], source_rows())


def values_of(parameter: Parameter) -> str:
    return ", ".join(map(str, parameter.default))


def in_words(declared: type[Part] | Parameter) -> str:
    phrase = f"*{capitalised(declared.words)}.* " if declared.words else ""
    return phrase + declared.meaning


def part_sections(title: str, key: str, parts: Mapping[str, type[Part]]) -> Iterator[str]:
    parts = dict(sorted(parts.items()))
    yield f"## {title}"
    yield table([code(key), "What it is"], ([code(name), in_words(parts[name])] for name in parts))
    owners: dict[tuple[str, str, str], list[str]] = {}
    for name, part in parts.items():
        for setting, parameter in part.parameters().items():
            cells = code(setting), values_of(parameter), in_words(parameter)
            owners.setdefault(cells, []).append(name)
    if owners:
        rows = ([setting, code(*names), *rest] for (setting, *rest), names in owners.items())
        yield table(["Setting", "Of", "Values tried", "Meaning"], rows)


def as_used(ingredient: Ingredient, entry: Entry) -> str:
    """A part's name, with the ways in which a preset departs from its defaults."""
    part = load(ingredient.implementation)
    changes = [f"`{name}` fixed at {value}" for name, value in ingredient.fixed.items()]
    for name, in_grid in ingredient.tuned.items():
        if entry.parameters[in_grid] != part.parameters()[name]:
            changes.append(f"`{name}` {values_of(entry.parameters[in_grid])}")
    return f"`{part.name}` ({'; '.join(changes)})" if changes else code(part.name)


def preset_rows() -> Iterator[list[str]]:
    """Presets that differ only in their features share a row."""

    def features(name: str) -> str:
        entry = METHODS[name]
        return " and ".join(as_used(each, entry) for each in entry.recipe.features)

    def label_and_steps(name: str) -> tuple[str, ...]:
        entry, recipe = METHODS[name], METHODS[name].recipe
        steps = filter(None, [recipe.measure, recipe.selector, recipe.model])
        return entry.label, *(as_used(step, entry) for step in steps)

    for (label, *steps), names in grouped(METHODS, label_and_steps).items():
        parts = " → ".join([" or ".join(map(features, names)), *steps])
        spelled_out = f"{label}: {TERMS[label]}" if label in TERMS else label
        yield [code(*names), spelled_out, parts or f"[Its own](methods.md#{names[0]})"]


def parts_sections() -> Iterator[str]:
    yield "## Presets"
    yield table(["In `methods`", "In the report", "Its parts"], preset_rows())
    yield from part_sections("Features", "features", FEATURES)
    yield from part_sections("Measures", "measure", MEASURES)
    yield from part_sections("Selectors", "select", SELECTORS)
    yield from part_sections("Models", "model", MODELS)


def pages() -> dict[Path, str]:
    """What each page should hold: its own opening, and then the tables."""
    sections = {DOCS / "config.md": config_sections(), DOCS / "parts.md": parts_sections()}
    return {
        path: "\n".join(
            [path.read_text("utf-8").partition(MARK)[0] + MARK, "\n\n".join(tables), ""]
        )
        for path, tables in sections.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
