"""CX2, the format of Cytoscape and NDEx, with a layout and a style."""

from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import to_json

from fln.views.layouts import NODE_HEIGHT
from fln.views.subnetwork import INK, LINE, Subnetwork, present

NODE_TYPES = {
    "name": "string",
    "represents": "string",
    "description": "string",
    "terms": "list_of_string",
    "term_names": "list_of_string",
    "call": "string",
    "call_name": "string",
    "precision": "double",
    "annotated": "boolean",
    "group": "string",
    "width": "double",
}


def write_cx2(network: Subnetwork, path: Path) -> None:
    # Cytoscape shows `name`, and NDEx expects the identifier in `represents`.
    nodes = network.nodes.assign(name=network.nodes.label, represents=network.nodes.id)
    ids, links = pd.Index(nodes.id), network.links
    values = links.drop(columns=["protein_a", "protein_b"])
    ends = zip(ids.get_indexer(links.protein_a).tolist(), ids.get_indexer(links.protein_b).tolist(), strict=True)
    declarations = {
        "networkAttributes": _declared({"name": "string", "description": "string"}),
        "nodes": _declared(NODE_TYPES),
        "edges": _declared(dict.fromkeys(values, "double")),
    }
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [declarations],
        "networkAttributes": [{"name": network.title, "description": " ".join(["Made by fln.", *network.notes])}],
        "nodes": [
            {"id": number, "x": node.pop("x"), "y": node.pop("y"), "v": node}
            for number, node in enumerate(present(nodes[[*NODE_TYPES, "x", "y"]]))
        ],
        "edges": [
            {"id": number, "s": start, "t": end, "v": link}
            for number, ((start, end), link) in enumerate(zip(ends, present(values), strict=True))
        ],
        "visualProperties": [_style(network)],
        "visualEditorProperties": [{"properties": {"nodeSizeLocked": False}}],
    }
    document = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": len(elements)} for name, elements in aspects.items()]},
        *({name: elements} for name, elements in aspects.items()),
        {"status": [{"success": True}]},
    ]
    path.write_bytes(to_json(document))  # several times faster than the standard library


def _declared(types: dict[str, str]) -> dict[str, Any]:
    return {name: {"d": kind} for name, kind in types.items()}


def _style(network: Subnetwork) -> dict[str, Any]:
    def mapping(kind: str, attribute: str, entries: list[dict[str, Any]] | None = None) -> dict[str, Any]:
        definition = {"attribute": attribute, "type": NODE_TYPES.get(attribute, "double")}
        return {"type": kind, "definition": definition | ({"map": entries} if entries else {})}

    weights = network.links.weight
    low, high = (weights.min(), weights.max()) if weights.nunique() > 1 else (0.0, 1.0)
    widths = [
        {"max": low, "maxVPValue": 1.0, "includeMin": False, "includeMax": False},
        {"min": low, "max": high, "minVPValue": 1.0, "maxVPValue": 6.0, "includeMin": True, "includeMax": True},
        {"min": high, "minVPValue": 6.0, "includeMin": False, "includeMax": False},
    ]
    colours = [{"v": group, "vp": colour} for group, colour in network.legend.items()]
    return {
        "default": {
            "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
            "node": {
                "NODE_SHAPE": "ellipse",
                "NODE_WIDTH": 70.0,
                "NODE_HEIGHT": float(NODE_HEIGHT),
                "NODE_BACKGROUND_COLOR": "#FFFFFF",
                "NODE_BORDER_COLOR": LINE,
                "NODE_BORDER_WIDTH": 1.0,
                "NODE_LABEL_COLOR": INK,
                "NODE_LABEL_FONT_SIZE": 12,
            },
            "edge": {"EDGE_LINE_COLOR": LINE, "EDGE_OPACITY": 0.35, "EDGE_WIDTH": 1.0},
        },
        "nodeMapping": {
            "NODE_LABEL": mapping("PASSTHROUGH", "name"),
            "NODE_WIDTH": mapping("PASSTHROUGH", "width"),
            "NODE_BACKGROUND_COLOR": mapping("DISCRETE", "group", colours),
            "NODE_SHAPE": mapping("DISCRETE", "annotated", [{"v": True, "vp": "round-rectangle"}]),
        },
        "edgeMapping": {"EDGE_WIDTH": mapping("CONTINUOUS", "weight", widths)},
    }
