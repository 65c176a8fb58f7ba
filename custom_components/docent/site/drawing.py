"""Write what was drawn in the editor into `zones.yaml`, and keep the rest as it is."""

from collections.abc import Mapping
import io
from pathlib import Path
from typing import Any

import probatio
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from . import floor, plan
from .document import FORMAT_VERSION, Document
from .values import MAX_CORNERS, identifier, number, point

MAX_SHAPES = 1000


def _shapes(fields: dict[Any, Any]) -> Any:
    def by_id(shapes: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {}
        for shape in shapes:
            if found.setdefault(key := shape.pop("id"), shape) is not shape:
                raise probatio.Invalid(f"two have the id {key}")
        return found

    shape = probatio.Schema({"id": identifier, "name": str, **fields}, required=True)
    return probatio.All(list, probatio.Length(max=MAX_SHAPES), [shape], by_id)


_AREAS = _shapes({"corners": probatio.All([point], probatio.Length(max=MAX_CORNERS))})
DRAWING = probatio.Schema(
    {
        "zones": _AREAS,
        "keep_out": _AREAS,
        "exits": _AREAS,
        "spots": _shapes({"at": point, "yaw": number}),
        probatio.Optional("picture"): probatio.Maybe(plan.PLACEMENT),
    },
    required=True,
)


def _written(value: Any) -> Any:
    """Return a value as someone would type it: lists on one line, and no `.0`."""
    if isinstance(value, list | tuple):
        items = CommentedSeq(map(_written, value))
        items.fa.set_flow_style()
        return items
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _dump(tree: Any) -> bytes:
    writer = YAML()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 4096
    writer.dump(tree, written := io.BytesIO())
    return written.getvalue()


def _merge(section: Any, drawn: Mapping[str, Any], outline: str) -> None:
    keys = {str(key): key for key in section}
    for name in keys.keys() - drawn.keys():
        del section[keys[name]]
    for name, shape in drawn.items():
        key = keys.get(name, name)
        before = section.get(key, {})
        short = isinstance(before, list)
        fields = {outline: before} if short else before
        implied = {"name": name, "yaw": 0}
        wanted = {outline if k == "corners" else k: v for k, v in shape.items()}
        wanted["name"] = shape["name"].strip() or name
        for field, value in wanted.items():
            if fields.get(field, implied.get(field)) != _written(value):
                fields[field] = _written(value)
        section[key] = fields[outline] if short and len(fields) == 1 else fields


def placement(place: Mapping[str, Any]) -> bytes:
    """Return the text of `plan.yaml`."""
    written = {key: _written(value) for key, value in place.items()}
    return _dump({"version": FORMAT_VERSION, **written})


def files_of(site: Path, drawing: Mapping[str, Any]) -> dict[str, bytes | None]:
    """Return the files that hold a drawing, by name. This blocks."""
    path = site / floor.FILE
    tree = Document.read(path).tree if path.exists() else {"version": FORMAT_VERSION}
    for name in ("zones", "keep_out", "exits", "spots"):
        if drawing[name] or name == "zones":
            tree[name] = tree.get(name) or {}
            outline = "at" if name == "spots" else "polygon_world"
            _merge(tree[name], drawing[name], outline)
        elif tree.get(name):
            del tree[name]
    files: dict[str, bytes | None] = {floor.FILE: _dump(tree)}
    if place := drawing.get("picture"):
        files[plan.FILE] = placement(place)
    return files
