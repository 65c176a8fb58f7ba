"""Save a change to a YAML file that a person also edits."""

import stat

from custom_components.docent.site import draft
from homeassistant.util.file import WriteError, write_utf8_file

from ..cli import CommandError


class Draft(draft.Draft):
    """A file's next version, which a command writes."""

    def save(self) -> None:
        """Replace the file in one step, if anything changed."""
        if not self.changes:
            return
        target = self.path.resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o644
            write_utf8_file(str(target), self.text(), private=True)
            target.chmod(mode)
        except (OSError, WriteError) as err:
            raise CommandError(f"{self.path}: {err}") from err
