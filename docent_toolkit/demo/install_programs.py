"""Install conda-forge packages: `install_programs.py FOLDER SPEC...`.

A script of its own, which `scripts/environment.py` also runs, on Python 3.11.
"""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def install_programs(specs: list[str], folder: str) -> None:
    """Solve for this machine and install."""
    records = await solve(
        ["conda-forge"], specs, virtual_packages=VirtualPackage.detect()
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"{', '.join(specs)}: up to {megabytes:.0f} MB to download", flush=True)
    await install(records, folder)


if __name__ == "__main__":
    asyncio.run(install_programs(sys.argv[2:], sys.argv[1]))
    # Rattler's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
