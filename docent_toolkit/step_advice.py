"""Playbook steps that are valid, and yet name what no robot there knows."""

from collections.abc import Iterator
from pathlib import Path

from custom_components.docent.site.document import Document, SiteError
from custom_components.docent_robots import registry
from custom_components.docent_robots.registry.spec import Spec
from custom_components.docent_venue.playbooks import reader
from custom_components.docent_venue.playbooks.journey import Beat, Playbook


def advise(site: Path) -> list[SiteError]:
    """Return warnings, each with its line of a playbook. This blocks."""
    if not (site / registry.FILE).exists():
        return []
    robots = list(registry.load_registry(site).robots.values())
    playbooks = reader.load_journey(site).playbooks
    return [
        Document.read(path).error(*fault)
        for path in reader.playbook_files(site)
        for fault in _unknown_names(playbooks[path.stem], robots)
    ]


def _unknown_names(playbook: Playbook, robots: list[Spec]) -> Iterator[registry.Fault]:
    beats: dict[tuple[str, ...], Beat] = {
        ("default",): playbook.default,
        **{("options", key): choice for key, choice in playbook.options.items()},
    }
    there = [spec for spec in robots if playbook.zone in spec.zones]
    for keys, beat in beats.items():
        for index, step in enumerate(beat.robot):
            does = step["capability"]
            known = {
                name
                for spec in there
                if does in spec.capabilities
                for name in spec.names(does) or ()
            }
            if known and step["name"] not in known:
                cause = (
                    f"no robot in {playbook.zone} knows {step['name']} for {does};"
                    f" there are: {', '.join(sorted(known))}"
                )
                yield [*keys, "robot", index, "name"], cause
