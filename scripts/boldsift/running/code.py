"""A digest of the code that a job runs, blind to comments, file times and Python's version."""

import ast
import hashlib
import os
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").exists() else PACKAGE.parents[1]
ASSET_ENDINGS = (".html", ".css", ".js", ".yaml", ".tsv")


@cache
def module_file(name: str) -> Path | None:
    """The source of one of our modules; None for anything else."""
    top, *rest = name.split(".")
    path = PACKAGE.joinpath(*rest).with_suffix(".py")
    return path if top == PACKAGE.name and rest and path.is_file() else None


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def _is_remark(parent: ast.AST, node: object) -> bool:
    """A docstring, or the empty text that some Pythons put inside f-strings."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(parent, ast.JoinedStr) and isinstance(node, ast.Constant) and not node.value


def _named_files(node: ast.AST, folder: Path) -> list[Path | None]:
    if isinstance(node, ast.Import):
        return [module_file(alias.name) for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        return [module_file(name) for name in names]
    if isinstance(node, ast.Constant) and str(node.value).endswith(ASSET_ENDINGS):
        asset = folder / str(node.value)
        return [asset] if asset.is_file() else []
    return []


def _describe(node: ast.AST, folder: Path, words: list[str], used: set[Path | None]) -> None:
    """Unlike ast.dump, it leaves out empty fields, which each Python version adds to."""
    used.update(_named_files(node, folder))
    words.append(type(node).__name__)
    for field, content in ast.iter_fields(node):
        if content is None or content == []:
            continue
        words.append(field)
        for part in content if isinstance(content, list) else [content]:
            if _is_remark(node, part):
                continue
            if isinstance(part, ast.AST):
                _describe(part, folder, words, used)
            else:
                words.append(ascii(part))
    words.append("end")


@cache
def _inspect(path: Path) -> tuple[str, frozenset[Path]]:
    """A file's own digest, and the modules and assets that it names."""
    if path.suffix != ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest(), frozenset()
    words: list[str] = []
    used: set[Path | None] = set()
    _describe(ast.parse(path.read_bytes()), path.parent, words, used)
    return hashlib.sha256(" ".join(words).encode()).hexdigest(), frozenset(filter(None, used))


def reached_files(files: tuple[str, ...]) -> set[Path]:
    """These files, and all of ours that they import or name."""
    reached: set[Path] = set()
    waiting = [Path(file) for file in files]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting.extend(_inspect(path)[1])
    return reached


@cache
def code_digest(files: tuple[str, ...]) -> str:
    digests = sorted(_inspect(path)[0] for path in reached_files(files))
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16]


def last_edit() -> int:
    """When any of our code last changed, which is far quicker to learn than its digest."""
    newest = 0
    for folder, below, names in os.walk(PACKAGE):
        below[:] = [name for name in below if name != "__pycache__"]
        for name in names:
            newest = max(newest, os.stat(f"{folder}/{name}").st_ctime_ns)  # noqa: PTH116
    return newest
