"""Install the conda-forge packages that a file lists into a folder."""

import asyncio
import os
from pathlib import Path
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
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    wanted = [line for line in lines if line and not line.startswith("#")]
    asyncio.run(install_programs(wanted, sys.argv[2]))
    # Rattler's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
