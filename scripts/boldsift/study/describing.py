"""A method in words, from its parts and the settings that were tried."""

from dataclasses import replace

from boldsift.parts import imported
from boldsift.parts.base import goes_by_pairs, load
from boldsift.parts.feature import Network
from boldsift.settings.describing import Clause, MethodFacts, Role, Tried
from boldsift.settings.fitting import Grid
from boldsift.settings.recipes import SEVERAL_GROUPS, Ingredient, Recipe
from boldsift.study.entries import Entry

AUTO = Clause(
    Role.MODEL,
    "a blend of kernel ridge models, one for each view of the data. The views had equal weights, "
    "unless their leave-one-out results in the training set differed by more than chance",
)


def _tried(ingredient: Ingredient, grid: Grid) -> list[Tried]:
    parameters, values = load(ingredient.implementation).parameters(), dict(grid)

    def words(key: str) -> str:
        return parameters[key].words or key if key in parameters else key

    fixed = {key: value for key, value in ingredient.fixed.items() if key in parameters}
    return [Tried(name, words(key), values[name]) for key, name in ingredient.tuned.items()] + [
        Tried("", words(key), [value]) for key, value in fixed.items()
    ]


def _learner_words(ingredient: Ingredient, kinds: list[str]) -> str:
    """Of a selector or a model, under the analysis's kinds of target."""
    if path := ingredient.fixed.get(imported.PATH):
        version, nested = ingredient.fixed[imported.VERSION], ingredient.fixed[imported.NESTED]
        words = f"{path} (version {version})" if version else str(path)
        return words if nested == "{}" else f"{words}, given {nested}"
    part = load(ingredient.implementation)
    words, *for_several = dict.fromkeys(
        map(part.words_for, sorted(kinds, key=lambda kind: kind == SEVERAL_GROUPS))
    )
    return f"{words} (with several groups, {for_several[0]})" if for_several else words


def _with_several_groups(recipe: Recipe) -> str:
    if not recipe.model:
        return "set each group against the rest"
    if goes_by_pairs(replace(recipe, target=SEVERAL_GROUPS)):
        return "fitted every pair of groups, and scored a group by its mean lead"
    if recipe.selector and not load(recipe.selector.implementation).several_groups:
        return "selected for every pair of groups, and gave one model all that was selected"
    return "fitted all groups at once"


def _clauses(entry: Entry, grid: Grid, kinds: list[str]) -> list[Clause]:
    recipe, clauses = entry.recipe, []
    if not recipe.model:
        return [AUTO]
    for ingredient, source in zip(recipe.features, entry.kinds):
        part = load(ingredient.implementation)
        words = part.words
        if recipe.measure and issubclass(part, Network):
            words = f"{load(recipe.measure.implementation).words} of {words}"
        if source.atlas:
            words += f", on the atlas {source.atlas}"
        clauses.append(Clause(Role.FEATURES, words, _tried(ingredient, grid)))
    if selector := recipe.selector:
        words = _learner_words(selector, kinds)
        words = f"transformed by {words}" if imported.PATH in selector.fixed else words
        clauses.append(Clause(Role.SELECTION, words, _tried(selector, grid)))
    words = _learner_words(recipe.model, kinds)
    return [*clauses, Clause(Role.MODEL, words, _tried(recipe.model, grid))]


def method_facts(entry: Entry, grid: Grid, kinds: list[str]) -> MethodFacts:
    """`kinds` are those of the analysis's targets."""
    recipe = entry.recipe
    by_task = bool(recipe.selector and load(recipe.selector.implementation).by_task)
    return MethodFacts(
        clauses=_clauses(entry, grid, kinds),
        reads=sorted(entry.reads),
        screens=by_task,
        votes=by_task
        and len(entry.kinds) == 1
        and load(recipe.features[0].implementation).in_tasks,
        with_several_groups=_with_several_groups(recipe) if SEVERAL_GROUPS in kinds else "",
        greedy=entry.greedy,
        joins_covariates=entry.joins_covariates,
        is_saved=entry.is_saved,
    )
