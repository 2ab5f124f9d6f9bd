"""Each method's parts and settings. A later method is told by how it differs from an earlier."""

from boldsift.parts.base import grouped
from boldsift.report.results import Results
from boldsift.report.words import capitalised, joined, value_text
from boldsift.settings.describing import Clause, MethodFacts, Role, Tried

MOST_LISTED = 4  # values of a setting


def _range(setting: Tried) -> str:
    numbers = sorted(value for value in setting.values if isinstance(value, int | float))
    if len(numbers) < len(setting.values):
        return joined(map(value_text, setting.values))
    if len(numbers) > MOST_LISTED:
        return f"{len(numbers)} values from {numbers[0]:g} to {numbers[-1]:g}"
    return joined(map(value_text, numbers))


def _settings(settings: list[Tried]) -> str:
    phrases = []
    for values, alike in grouped([s for s in settings if len(s.values) > 1], _range).items():
        names = joined(f"the {setting.words}" for setting in alike)
        phrases.append(f"{names} {'each tuned' if alike[1:] else 'tuned'} over {values}")
    for at, setting in enumerate(s for s in settings if len(s.values) == 1):
        phrases.append(f"the {setting.words} {'to' if at else 'set to'} {_range(setting)}")
    return f"with {joined(phrases)}"


def _in_full(clause: Clause) -> str:
    # A threshold of 0 that is never varied leaves the features as they are.
    shown = [s for s in clause.settings if clause.role != Role.FEATURES or s.values != [0]]
    return f"{clause.words}, {_settings(shown)}" if shown else clause.words


def _statement(role: Role, method: MethodFacts, earlier: dict[str, MethodFacts]) -> str:
    clauses = method.of(role)
    if not clauses:
        return "all features were kept"
    words = ", and ".join(map(_in_full, clauses))
    if alike := [label for label, other in earlier.items() if other.of(role) == clauses]:
        words = f"{joined(clause.brief for clause in clauses)}, as in {alike[0]}"
    if role == Role.MODEL and method.votes:
        return f"a vote was taken among one model per band or view, each {words}"
    if role == Role.MODEL:
        return f"the model was {words}"
    if role == Role.SELECTION:
        return f"features were {words}"
    scaled = ", each kind scaled to the same total variance" if clauses[1:] else ""
    return f"the features were {words}{scaled}"


def _statements(method: MethodFacts, earlier: dict[str, MethodFacts]) -> list[str]:
    return [_statement(role, method, earlier) for role in Role if method.of(role)]


def _differences(method: MethodFacts, other: MethodFacts) -> list[Role]:
    differ = [role for role in Role if method.of(role) != other.of(role)]
    return list(dict.fromkeys([*differ, Role.MODEL])) if method.votes != other.votes else differ


def _compared(label: str, method: MethodFacts, earlier: dict[str, MethodFacts]) -> str:
    nearest = min(earlier, key=lambda other: len(_differences(method, earlier[other])))
    roles, clauses = _differences(method, earlier[nearest]), earlier[nearest].clauses
    if not roles:
        return f"{label} was the same as {nearest}."
    if [clause.words for clause in method.clauses] == [clause.words for clause in clauses]:
        pairs = zip(method.clauses, clauses)
        changed = [s for ours, theirs in pairs for s in ours.settings if s not in theirs.settings]
        if changed:
            return f"{label} was {nearest} {_settings(changed)}."
    if len(roles) == 1:
        return f"{label} differed from {nearest} in that {_statement(roles[0], method, earlier)}."
    return f"For {label}, {'; '.join(_statements(method, earlier))}."


def several_groups(results: Results) -> str:
    by_way = grouped(
        results.labels, lambda name: results.settings.methods[name].with_several_groups
    )
    ways = [
        f"{joined(results.labels[name] for name in names)} {way}"
        for way, names in by_way.items()
        if way
    ]
    return f"With several groups, {'; '.join(ways)}." if ways else ""


def models(results: Results) -> list[str]:
    """The first method, and then any others, as a paragraph each."""
    methods = {label: results.settings.methods[name] for name, label in results.labels.items()}
    first, *others = methods
    primary = " ".join(f"{capitalised(each)}." for each in _statements(methods[first], {}))
    if not others:
        return [primary]
    earlier = {first: methods[first]}
    sentences = [f"{first} was compared with {joined(others)}, on the same folds."]
    for label in others:
        sentences.append(_compared(label, methods[label], earlier))
        earlier[label] = methods[label]
    return [f"The primary method was {first}. {primary}", " ".join(sentences)]
