"""The `boldsift` command."""

import argparse
import shlex
import sys
from pathlib import Path

from boldsift import __version__
from boldsift.errors import StudyError


def _run(arguments: list[str]) -> None:
    from boldsift.commands.run import run

    run(arguments)


def _init(given: argparse.Namespace) -> None:
    from boldsift.commands.init import init

    print(*init(given.folder, given.output, given.participants, given.tr, given.choose), sep="\n")
    config = shlex.quote(str(given.output))
    print(f"Wrote {given.output}. Next:\n  boldsift check {config}")
    print(f"  boldsift run --cores 4 --configfile {config}")


def _check(given: argparse.Namespace) -> None:
    from boldsift.commands.check import check
    from boldsift.config.files import read_config

    lines, problems = check(read_config(given.config))
    print(*lines, sep="\n", flush=True)
    if problems:
        raise StudyError("\n".join(problems))
    print("No problems found.")


def _clean(given: argparse.Namespace) -> None:
    from boldsift.commands.clean import clean
    from boldsift.config.files import read_config

    print(*clean(read_config(given.config), given.delete, given.models), sep="\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="boldsift", description="Tell patients from controls with resting-state fMRI."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    init = commands.add_parser("init", help="look at a data folder and write a config")
    init.add_argument("folder", type=Path, help="of scans, region series, matrices or maps")
    init.add_argument("--participants", type=Path, help="the table, if it is not beside the data")
    init.add_argument("--tr", type=float, help="the repetition time in seconds")
    init.add_argument(
        "--choose", action="append", default=[], metavar="WORD", help="answer a question ahead"
    )
    init.add_argument("--output", type=Path, default=Path("study.yaml"), help="default: study.yaml")
    init.set_defaults(act=_init)
    check = commands.add_parser("check", help="list every problem with a study, and its work")
    check.add_argument("config")
    check.set_defaults(act=_check)
    clean = commands.add_parser("clean", help="list the results that a config no longer makes")
    clean.add_argument("config")
    clean.add_argument("--delete", action="store_true", help="remove them, but for saved models")
    clean.add_argument("--models", action="store_true", help="with --delete: saved models too")
    clean.set_defaults(act=_clean)
    # This one only gives the help. Snakemake reads the arguments.
    run = commands.add_parser(
        "run",
        help="run a study, as in: run study.yaml --cores 4",
        epilog="Any other argument goes to Snakemake: `snakemake --help` lists them.",
    )
    run.add_argument("config", nargs="?", help="or --configfile FILE; without either, the demo")
    run.add_argument("--cores", metavar="N", help="how many to use, or all")
    run.add_argument("--profile", help="for a cluster, such as profiles/slurm")
    run.add_argument("--dry-run", action="store_true", help="list the jobs, and run none")
    run.add_argument("--verbose", action="store_true", help="show Snakemake's output too")
    return parser


def main() -> None:
    try:
        if sys.argv[1:2] == ["run"] and {"-h", "--help"}.isdisjoint(sys.argv):
            _run(sys.argv[2:])
        else:
            given = _parser().parse_args()
            given.act(given)
    except StudyError as error:
        sys.exit("\n".join(f"Error: {line}" for line in error.lines))
    except OSError as error:
        sys.exit(f"Error: {error}")
