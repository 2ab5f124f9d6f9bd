"""`boldsift run`: Snakemake in this process, with its output in a log and ours on the screen."""

import io
import logging
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TextIO

from snakemake.cli import args_to_api, parse_args
from snakemake.cli import main as snakemake
from snakemake.exceptions import CliException, WorkflowError, print_exception

from boldsift.commands.run_events import RunEvents
from boldsift.commands.stages import Stages
from boldsift.config.files import read_config
from boldsift.errors import StudyError, full_disk_explained
from boldsift.layout import Layout
from boldsift.running.code import WORKFLOW


def _for_snakemake(arguments: list[str]) -> list[str]:
    """`profiles/slurm` means the bundled one, unless the working directory has its own."""
    bundled = {f"profiles/{path.name}": str(path) for path in (WORKFLOW / "profiles").iterdir()}
    words = [
        bundled[word] if word in bundled and not Path(word).exists() else word
        for word in arguments
        if word != "--verbose"  # Snakemake's would add its debugging
    ]
    if words and words[0].endswith((".yaml", ".yml")):  # as `check` and `clean` take it
        words[0] = f"--configfile={words[0]}"
    return ["--snakefile", str(WORKFLOW / "Snakefile"), *words]


@contextmanager
def _sent_to(log: Path, stream: TextIO) -> Iterator[TextIO]:
    """Jobs inherit the descriptor, so their output goes there too. Yields the stream as it was."""
    stream.flush()
    number, encoding = stream.fileno(), stream.encoding
    with os.fdopen(os.dup(number), "w", encoding=encoding, errors="replace") as original:
        with log.open("a") as file:
            os.dup2(file.fileno(), number)
        try:
            yield original
        finally:
            stream.flush()
            os.dup2(original.fileno(), number)


def _new_log(working_directory: Path) -> Path:
    folder = working_directory / ".snakemake" / "log"
    with full_disk_explained():
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{time.strftime('%Y-%m-%dT%H%M%S')}.{os.getpid()}.boldsift.log"


def _ending(events: RunEvents, working_directory: Path) -> str:
    assert events.schedule
    layout = Layout((working_directory / events.schedule.root).resolve())
    if not events.page_is_current:
        return f"Results: {layout.root}"
    return f"\n{layout.summary.read_text(encoding='utf-8')}\nReport: {layout.page}"


def run(arguments: list[str]) -> None:
    words = _for_snakemake(arguments)
    try:
        with redirect_stderr(io.StringIO()) as said:  # it names the profiles, or a bad argument
            parser, given = parse_args(words)
    except SystemExit as stop:
        if not stop.code:  # as after --version
            raise
        raise StudyError(re.split("[Ee]rror: ", said.getvalue())[-1].strip()) from None
    except (CliException, WorkflowError) as error:
        raise StudyError(str(error)) from None
    for config in given.configfile or []:
        read_config(config)  # which says more of a missing or broken file than Snakemake
    runs_nothing_here = given.dryrun or given.touch or given.immediate_submit
    if runs_nothing_here or given.quiet is not None or given.debug:
        snakemake(words)  # which exits

    working_directory, verbose = Path(given.directory or ".").absolute(), "--verbose" in arguments
    log = _new_log(working_directory)
    with ExitStack() as stack:
        screen = sys.stderr
        if not verbose:
            screen = stack.enter_context(_sent_to(log, sys.stderr))
            # What Snakemake itself prints there is an answer, as to --dag or --summary.
            stack.enter_context(redirect_stdout(stack.enter_context(_sent_to(log, sys.stdout))))
        events = RunEvents(stack.enter_context(closing(Stages(screen, alone=not verbose))))
        # Snakemake clears the handlers of its own logger, but not those of that one's parent.
        logging.getLogger("snakemake").addHandler(events)
        succeeded = False
        try:
            succeeded = args_to_api(given, parser)
        except (Exception, KeyboardInterrupt) as error:
            print_exception(error)  # to the log, and so to the events

    if not succeeded:
        for line in events.errors():
            print(f"Error: {line}", file=sys.stderr)
        sys.exit(f"Snakemake's log: {log}" if events.started and not verbose else 1)
    if events.started:
        print(_ending(events, working_directory))
    elif not verbose:  # no jobs were asked for, as with --unlock or --report
        sys.stderr.write(log.read_text(errors="replace"))
