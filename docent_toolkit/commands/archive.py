"""`docent archive`: the file that HACS and the Marketplace download."""

import argparse
from pathlib import Path
import shutil
import tempfile

from ..cli import CommandError
from ..release import assemble


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("file", type=Path, help="the ZIP file to write")


def run(args: argparse.Namespace) -> int:
    """Write the archive."""
    with tempfile.TemporaryDirectory() as scratch:
        built = shutil.make_archive(f"{scratch}/built", "zip", assemble(Path(scratch)))
        try:
            shutil.copyfile(built, args.file)
        except OSError as err:
            raise CommandError(str(err)) from err
    return 0
