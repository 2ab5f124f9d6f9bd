"""Run a step. A receipt is left only if all that the job read is what it was planned with."""

import gc
import importlib
import resource
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar, get_args, get_type_hints

import msgspec

from boldsift.errors import StudyError, full_disk_explained
from boldsift.layout import Layout, log_file, receipt_file
from boldsift.running import code, marks
from boldsift.running.orders import Order, Receipt, digest, installed_versions, read_receipt

Settings = TypeVar("Settings")
MAC = sys.platform == "darwin"  # where memory is counted in bytes
AGAIN = "Run again; finished work is kept."


class Running(Generic[Settings]):
    def __init__(self, order: Order, kind: type[Settings]) -> None:
        self.order = order
        self.settings = msgspec.json.decode(order.settings, type=kind)
        self.layout = Layout(Path(order.root))

    def inputs(self, role: str) -> list[Path]:
        return [self.layout.root / path for path in self.order.inputs[role]]

    def input(self, role: str) -> Path:
        (path,) = self.inputs(role)
        return path

    def output(self, role: str) -> Path:
        return self.layout.root / self.order.outputs[role]


def _require_planned_sources(order: Order) -> dict[str, marks.Status]:
    statuses = {}
    for path, planned in order.sources.items():
        with suppress(OSError):
            statuses[path] = marks.Status.of(path)
        if path not in statuses or not planned.agrees_across_machines(statuses[path]):
            raise StudyError(f"{path} changed while the study ran. {AGAIN}")
    return statuses


def _upstream_identities(order: Order) -> dict[str, str]:
    identities = {}
    for name, recipe in order.upstream.items():
        receipt = read_receipt(order.root, name)
        if not receipt or receipt.recipe != recipe:
            raise StudyError(
                f"the results of {name} in {order.root} are not those that this run planned. Give "
                f"each study that runs at the same time its own 'output'. {AGAIN}"
            )
        identities[name] = receipt.identity
    return identities


def _require_planned_code(order: Order) -> None:
    edited = code.last_edit() != order.code.last_edit
    if edited and code.code_digest(tuple(order.code.files)) != order.code.digest:
        raise StudyError(f"boldsift's code changed while the study ran. {AGAIN}")


def _written(order: Order) -> dict[str, tuple[int, str]]:
    root, files = Path(order.root), {}
    for output in order.outputs.values():
        for path in [root / output, *sorted((root / output).rglob("*"))]:
            if path.is_file():
                size = path.stat().st_size
                files[path.relative_to(root).as_posix()] = size, marks.sample(str(path), size)
    return files


def _receipt(order: Order, upstream: dict[str, str]) -> Receipt:
    sources = {
        path: (status, marks.identity(path, status))
        for path, status in _require_planned_sources(order).items()
    }
    _require_planned_code(order)
    if _upstream_identities(order) != upstream:
        raise StudyError(f"another run changed {order.root} under {order.name}. {AGAIN}")
    versions, contents = installed_versions(), [identity for _, identity in sources.values()]
    identity = digest(order.recipe, upstream, contents, versions)
    return Receipt(order.recipe, identity, upstream, sources, _written(order), versions)


def _work(order: Order) -> None:
    """The step's annotation says what its settings are."""
    step = importlib.import_module(code.module_name(Path(order.code.files[0])))
    (kind,) = get_args(get_type_hints(step.run)["job"])
    step.run(Running(order, kind))


def run(order: Order) -> None:
    """Do the job, log how it ends, and leave its receipt if it succeeds."""
    log, started = Path(order.root, log_file(order.name)), time.perf_counter()
    try:
        with full_disk_explained():
            _require_planned_sources(order)
            upstream = _upstream_identities(order)
            _work(order)
            receipt = msgspec.json.encode(_receipt(order, upstream))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if MAC else 10)
            log.write_text(
                f"Finished in {time.perf_counter() - started:.2f} s. With its start, the job "
                f"used {time.process_time():.2f} s of CPU and {peak} MB.\n"
            )
            Path(order.root, receipt_file(order.name)).write_bytes(receipt)
    except StudyError as error:
        with suppress(OSError):
            log.write_text(f"Error: {error}\n", encoding="utf-8")
        sys.exit(f"\nError: {error.brief()}\n")
    except Exception:
        log.write_text(traceback.format_exc(), encoding="utf-8")
        raise


def run_as_process(order: Order) -> int:
    """Run it as all that this process does, and return the exit status."""
    # Searching the libraries' objects for garbage, as they load and again at exit, would take
    # two fifths of a small job.
    gc.set_threshold(100_000)
    try:
        run(order)
    except SystemExit as stop:
        print(stop.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    gc.freeze()
    return 0
