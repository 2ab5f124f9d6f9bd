"""A digest of the code that a job runs, blind to comments, file times and Python's version."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import msgspec

PACKAGE = Path(__file__).parents[1]
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").exists() else PACKAGE.parents[1]
ASSET_ENDINGS = (".html", ".css", ".js", ".yaml", ".tsv")
THIS_FILE = hashlib.sha256(Path(__file__).read_bytes()).digest()

Parsed = tuple[str, list[str]]  # a module's digest, and the names in it
_parsed: dict[str, Parsed] = {}  # by a hash of the source, and of how it is parsed here


@cache
def module_file(name: str) -> Path | None:
    """The source of one of our modules; None for anything else."""
    top, *rest = name.split(".")
    if top != PACKAGE.name or not rest:
        return None
    path = PACKAGE.joinpath(*rest).with_suffix(".py")
    return path if path.is_file() else None


def module_name(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


def _is_remark(parent: ast.AST, node: object) -> bool:
    """A docstring, or the empty text that some Pythons put inside f-strings."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(parent, ast.JoinedStr) and isinstance(node, ast.Constant) and not node.value


def _names_in(node: ast.AST) -> list[str]:
    """What may be one of our modules or assets."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    if isinstance(node, ast.Constant) and str(node.value).endswith(ASSET_ENDINGS):
        return [str(node.value)]
    return []


def _describe(node: ast.AST, words: list[str], names: set[str]) -> None:
    """Unlike ast.dump, it leaves out empty fields, which each Python version adds to."""
    names.update(_names_in(node))
    words.append(type(node).__name__)
    for field, content in ast.iter_fields(node):
        if content is None or content == []:
            continue
        words.append(field)
        for part in content if isinstance(content, list) else [content]:
            if _is_remark(node, part):
                continue
            if isinstance(part, ast.AST):
                _describe(part, words, names)
            else:
                words.append(ascii(part))
    words.append("end")


def _parse(source: bytes) -> Parsed:
    key = hashlib.sha256(THIS_FILE + source).hexdigest()
    if key not in _parsed:
        words: list[str] = []
        names: set[str] = set()
        _describe(ast.parse(source), words, names)
        _parsed[key] = hashlib.sha256(" ".join(words).encode()).hexdigest(), sorted(names)
    return _parsed[key]


@contextmanager
def parsing_kept_in(file: Path) -> Iterator[None]:
    """Parsing is a fifth of a run that has nothing to do. The file is only ever a short cut."""
    with suppress(OSError, msgspec.DecodeError):
        _parsed.update(msgspec.json.decode(file.read_bytes(), type=dict[str, Parsed]))
    known = len(_parsed)
    yield
    if len(_parsed) > known:
        with suppress(OSError):
            file.write_bytes(msgspec.json.encode(_parsed))


@cache
def _inspect(path: Path) -> tuple[str, frozenset[Path]]:
    """A file's own digest, and the modules and assets that it names."""
    if path.suffix != ".py":
        return hashlib.sha256(path.read_bytes()).hexdigest(), frozenset()
    digest, names = _parse(path.read_bytes())
    assets = [path.parent / name for name in names if name.endswith(ASSET_ENDINGS)]
    used = [*map(module_file, names), *filter(Path.is_file, assets)]
    return digest, frozenset(filter(None, used))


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
