"""A digest of the code that a job runs, blind to comments, docstrings and file times."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
ASSET_ENDINGS = (".html", ".css", ".js", ".yaml", ".tsv")


@cache
def module_file(name: str) -> Path | None:
    """The source of one of our modules; None for anything else."""
    top, *rest = name.split(".")
    path = PACKAGE.joinpath(*rest).with_suffix(".py")
    return path if top == PACKAGE.name and rest and path.is_file() else None


@cache
def _inspect(path: Path) -> tuple[str, frozenset[Path]]:
    """A file's own digest, and the modules and assets that it names."""
    if path.suffix != ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest(), frozenset()
    tree = ast.parse(path.read_bytes())
    used: set[Path | None] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            if ast.get_docstring(node, clean=False) is not None:
                node.body = node.body[1:] or [ast.Pass()]
        elif isinstance(node, ast.Import):
            used.update(module_file(alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            used.add(module_file(node.module))
            used.update(module_file(f"{node.module}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.Constant) and str(node.value).endswith(ASSET_ENDINGS):
            asset = path.parent / str(node.value)
            used.add(asset if asset.is_file() else None)
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), frozenset(filter(None, used))


@cache
def code_digest(files: frozenset[Path]) -> str:
    """One digest for these files and all of ours that they import."""
    digests: dict[Path, str] = {}
    waiting = list(files)
    while waiting:
        if (path := waiting.pop()) not in digests:
            digests[path], used = _inspect(path)
            waiting.extend(used)
    return hashlib.sha256(" ".join(sorted(digests.values())).encode()).hexdigest()[:16]
