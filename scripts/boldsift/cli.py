"""The `boldsift` command."""

import argparse
import os
import sys
from pathlib import Path

from boldsift import __version__


def snakefile() -> Path:
    package = Path(__file__).parent
    bundled = package / "workflow" / "Snakefile"
    return bundled if bundled.exists() else package.parents[1] / "Snakefile"


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile())]
        os.execv(sys.executable, command + sys.argv[2:])
    parser = argparse.ArgumentParser(
        prog="boldsift", description="Tell patients from controls with resting-state fMRI."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "run", help="run the workflow here, as in: run --cores 4 --configfile study.yaml"
    )
    parser.parse_args()
