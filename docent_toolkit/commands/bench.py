"""`docent bench`: measurements that take too long for the tests."""

import argparse
from importlib import import_module
from pkgutil import iter_modules

from .. import bench


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Offer each module of `bench/`, described by its docstring's first line."""
    benchmarks = parser.add_subparsers(required=True, metavar="BENCHMARK")
    for found in iter_modules(bench.__path__):
        module = import_module(f"{bench.__name__}.{found.name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = benchmarks.add_parser(found.name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(benchmark=module.run)


def run(args: argparse.Namespace) -> int:
    """Run the chosen benchmark."""
    return int(args.benchmark(args))
