"""Change site files, after trying it on a copy of the folder. All of this blocks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
import hashlib
from pathlib import Path
import re
import shutil
from tempfile import TemporaryDirectory

from homeassistant.util.file import write_utf8_file_atomic

from .document import SiteError

EDITABLE = re.compile(
    r"(zones|robots|plan|calibration/cameras)\.yaml"
    r"|playbooks/[\w-]{1,64}\.ya?ml"
    r"|personas/[\w-][\w.-]{0,63}\.md"
)

type Reader = Callable[[Path], object]
type Changes = Mapping[str, bytes | None]
"""New contents by file name. None deletes the file."""


@dataclass(frozen=True, order=True)
class Fault:
    """What `docent check` prints as one line."""

    file: str
    line: int
    cause: str

    @classmethod
    def of(cls, site: Path, err: SiteError) -> Fault:
        """Return an error with its file's name inside the site folder."""
        return cls(err.path.relative_to(site).as_posix(), err.line, err.cause)


def editable_files(site: Path) -> list[str]:
    """Return the names of the files that the editor can open."""
    found = (*site.glob("*"), *site.glob("*/*"))
    names = (path.relative_to(site).as_posix() for path in found if path.is_file())
    return sorted(filter(EDITABLE.fullmatch, names))


def etag(site: Path, name: str) -> str:
    """Return what changes whenever a file does."""
    if not (path := site / name).exists():
        return '"absent"'
    with path.open("rb") as file:
        return f'"{hashlib.file_digest(file, "sha256").hexdigest()}"'


def faults_of(site: Path, readers: Iterable[tuple[str, Reader]]) -> list[Fault]:
    """Run each reader whose file or folder is there."""
    faults = set()
    for name, read in readers:
        try:
            if (site / name).exists():
                read(site)
        except SiteError as err:
            faults.add(Fault.of(site, err))
    return sorted(faults)


def rehearse[T](site: Path, changes: Changes, look: Callable[[Path], T]) -> T:
    """Return what a look at the site would find after the changes."""
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        if site.exists():
            shutil.copytree(
                site.resolve(),
                copy,
                copy_function=lambda origin, link: Path(link).symlink_to(origin),
                dirs_exist_ok=True,
            )
        for name in changes:
            (copy / name).unlink(missing_ok=True)
        write(copy, changes)
        return look(copy)


def write(site: Path, changes: Changes) -> None:
    """Make the changes. No file is ever left half written."""
    for name, content in changes.items():
        if content is None:
            (site / name).unlink(missing_ok=True)
        else:
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            write_utf8_file_atomic(str((site / name).resolve()), content, mode="wb")
