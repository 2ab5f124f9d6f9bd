"""A part that the config names by its import path: checked, with the files that it rests on."""

import ast
import json
import sys
import sysconfig
from pathlib import Path
from typing import Any

from boldsift.config.checking import as_number
from boldsift.errors import StudyError
from boldsift.parts import imported
from boldsift.parts.base import Parameter
from boldsift.parts.imported import Imported, ImportedClassifier, ImportedModel
from boldsift.storage import Record
from boldsift.study.entries import Use

SEEDS = 2**32  # scikit-learn takes none above these


def _as_python(value: Any) -> Any:
    """YAML leaves 1e-3 as text, and the config's reader leaves true so."""
    if isinstance(value, list | tuple):
        return list(map(_as_python, value))
    if isinstance(value, dict):
        return {key: _as_python(item) for key, item in value.items()}
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), as_number(value))
    return value


def _module_files(root: Path, module: str) -> list[Path]:
    """Those that importing it runs, from its top package down."""
    names = module.split(".")
    places = [root.joinpath(*names[: depth + 1]) for depth in range(len(names))]
    files = [file for at in places for file in (at / "__init__.py", Path(f"{at}.py"))]
    return [file for file in files if file.is_file()]


def _imports(file: Path, root: Path) -> list[str]:
    modules = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = file.relative_to(root).parts[: -node.level] if node.level else ()
            start = [*package, *filter(None, [node.module])]
            modules += [".".join([*start, alias.name]) for alias in node.names]
    return modules


def _reached_files(root: Path, module: str) -> list[str]:
    """The module's files, and all under the same root that they import."""
    reached: set[Path] = set()
    waiting = _module_files(root, module)
    while waiting:
        if (file := waiting.pop()) not in reached:
            reached.add(file)
            waiting += [each for name in _imports(file, root) for each in _module_files(root, name)]
    return sorted(map(str, reached))


def _origin(module: str, folder: str) -> tuple[list[str], str]:
    """What reruns an imported module's jobs: the user's files, or else a library's version."""
    if folder:
        return _reached_files(Path(folder), module), ""
    top = sys.modules[module.partition(".")[0]]
    place = Path(next(iter(getattr(top, "__path__", [])), getattr(top, "__file__", "")))
    is_installed = place.is_relative_to(sysconfig.get_path("stdlib")) or any(
        name.endswith("-packages") for name in place.parts
    )
    if is_installed or top.__name__ == "boldsift":
        return [], str(getattr(top, "__version__", ""))
    return _reached_files(place.parent, module), ""


def _require_methods(part: Imported) -> None:
    estimator, is_model = part.build(), isinstance(part, ImportedModel)
    answers = ("decision_function", "predict_proba", "predict") if is_model else ("transform",)
    if not hasattr(estimator, "fit") or not any(hasattr(estimator, name) for name in answers):
        raise StudyError(
            f"{part.path} cannot be a {'model' if is_model else 'selector'}, which needs fit "
            f"and {answers[-1]}."
        )


def _is_classifier(part: Imported) -> bool:
    from sklearn.base import is_classifier

    estimator = part.build()
    return hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)


def imported_use(kind: type[Imported], path: str, given: Record, seed: int) -> Use:
    """A list is tuned. An argument that is itself a list is written as a list of one list."""
    tried, nested = {}, {}
    for name, value in _as_python(given).items():
        values = value if isinstance(value, list) else [value]
        try:
            json.dumps(values, allow_nan=False)
        except (TypeError, ValueError):
            raise StudyError(f"{name} must be made of text, finite numbers and lists.") from None
        if values and not any(isinstance(each, list | dict) for each in values):
            tried[name] = Parameter(values, {})
        elif len(values) == 1:
            nested[name] = values[0]
        else:
            raise StudyError(f"{name} needs a value, or a list of numbers or words to tune.")
    module = path.rpartition(".")[0]
    folder = "." if _module_files(Path(), module) else ""
    fixed: Record = {imported.PATH: path, imported.FOLDER: folder, imported.SEED: seed % SEEDS}
    fixed |= {imported.NESTED: json.dumps(nested), imported.VERSION: ""}
    first = {name: parameter.default[0] for name, parameter in tried.items()}
    _require_methods(part := kind.with_settings(fixed | first))
    if kind is ImportedModel and _is_classifier(part):
        kind = ImportedClassifier
    files, fixed[imported.VERSION] = _origin(module, folder)
    return Use(kind, fixed=fixed, arguments=tried, files=files)
