"""GraphML and GEXF. They are put together a column at a time, since a tree of a genome's links takes gigabytes."""

from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fln.progress import track
from fln.views.results import flattened, one_line
from fln.views.subnetwork import Subnetwork

ROWS_AT_A_TIME = 50_000
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
TYPES = {"b": "boolean", "f": "double"}  # by the kind of a column; the rest are strings

Cells = dict[str, pa.Array]  # columns as escaped text, null where a value is missing


def write_graphml(network: Subnetwork, path: Path) -> None:
    nodes, links = _nodes(network), network.links
    node_keys, link_keys = _keys("n", nodes, "id"), _keys("e", links, "protein_a", "protein_b")

    def declared(owner: str, table: pd.DataFrame, keys: dict[str, str]) -> Iterator[str]:
        for name, key in keys.items():
            yield f'<key id="{key}" for="{owner}" attr.name="{_escaped(name)}" attr.type="{_type(table[name])}"/>\n'

    def data(cells: Cells, keys: dict[str, str]) -> list[pa.Array]:
        return [_joined(f'<data key="{key}">', cells[name], "</data>") for name, key in keys.items()]

    def node(cells: Cells) -> list[str | pa.Array]:
        return ['<node id="', cells["id"], '">', *data(cells, node_keys), "</node>\n"]

    def edge(cells: Cells) -> list[str | pa.Array]:
        return ["<edge", _ends(cells), ">", *data(cells, link_keys), "</edge>\n"]

    with path.open("w", encoding="utf-8") as file:
        file.write(f'{DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.write('<key id="name" for="graph" attr.name="name" attr.type="string"/>\n')
        file.writelines([*declared("node", nodes, node_keys), *declared("edge", links, link_keys)])
        file.write(f'<graph edgedefault="undirected">\n<data key="name">{_escaped(network.title)}</data>\n')
        file.writelines(_lines(nodes, node))
        file.writelines(_lines(links, edge))
        file.write("</graph>\n</graphml>\n")


def write_gexf(network: Subnetwork, path: Path) -> None:
    nodes, links = _nodes(network), network.links.reset_index(drop=True).reset_index(names="id")
    shades = {colour: 'r="{}" g="{}" b="{}"'.format(*bytes.fromhex(colour[1:])) for colour in network.legend.values()}
    node_keys = _keys("n", nodes, "id", "label", "colour", "x", "y")
    link_keys = _keys("e", links, "id", "protein_a", "protein_b", "weight")

    def declared(owner: str, table: pd.DataFrame, keys: dict[str, str]) -> Iterator[str]:
        yield f'<attributes mode="static" class="{owner}">\n'
        for name, key in keys.items():
            yield f'<attribute id="{key}" title="{_escaped(name)}" type="{_type(table[name])}"/>\n'
        yield "</attributes>\n"

    def data(cells: Cells, keys: dict[str, str]) -> list[str | pa.Array]:
        values = [_joined(f'<attvalue for="{key}" value="', cells[name], '"/>') for name, key in keys.items()]
        return ["<attvalues>", *values, "</attvalues>"]

    def node(cells: Cells) -> list[str | pa.Array]:
        shade = pa.array([shades[colour] for colour in cells["colour"].to_pylist()])
        look = _joined("<viz:color ", shade, ' a="1.0"/><viz:size value="12.0"/>')
        place = _joined('<viz:position x="', cells["x"], '" y="', cells["y"], '" z="0.0"/>')
        opening = _joined('<node id="', cells["id"], '" label="', cells["label"], '">')
        return [opening, *data(cells, node_keys), look, place, "</node>\n"]

    def edge(cells: Cells) -> list[str | pa.Array]:
        opening = _joined('<edge id="', cells["id"], '"', _ends(cells), ' weight="', cells["weight"], '">')
        return [opening, *data(cells, link_keys), "</edge>\n"]

    with path.open("w", encoding="utf-8") as file:
        space = "http://www.gexf.net/1.2draft"
        file.write(f'{DECLARATION}<gexf xmlns="{space}" xmlns:viz="{space}/viz" version="1.2">\n')
        file.write(f'<graph defaultedgetype="undirected" mode="static" name="{_escaped(network.title)}">\n')
        file.writelines([*declared("node", nodes, node_keys), *declared("edge", links, link_keys), "<nodes>\n"])
        file.writelines(_lines(nodes.assign(y=-nodes.y), node))  # Gephi's y grows upwards
        file.write("</nodes>\n<edges>\n")
        file.writelines(_lines(links, edge))
        file.write("</edges>\n</graph>\n</gexf>\n")


def _nodes(network: Subnetwork) -> pd.DataFrame:
    """Neither format has lists."""
    return flattened(network.nodes.drop(columns="width"))


def _keys(prefix: str, table: pd.DataFrame, *others: str) -> dict[str, str]:
    """A key for each column that has a value, except the `others`."""
    names = [name for name in table if name not in others and table[name].notna().any()]
    return {name: f"{prefix}{number}" for number, name in enumerate(names)}


def _type(column: pd.Series) -> str:
    return TYPES.get(column.dtype.kind, "string")


def _ends(cells: Cells) -> pa.Array:
    return _joined(' source="', cells["protein_a"], '" target="', cells["protein_b"], '"')


def _lines(table: pd.DataFrame, parts_of: Callable[[Cells], list[str | pa.Array]]) -> Iterator[str]:
    starts = range(0, len(table), ROWS_AT_A_TIME)
    for start in track(starts, "writing", len(starts)):
        cells = {name: _as_text(column) for name, column in table[start : start + ROWS_AT_A_TIME].items()}
        yield "".join(pc.binary_join_element_wise(*parts_of(cells), "", null_handling="skip").to_pylist())


def _as_text(column: pd.Series) -> pa.Array:
    if column.dtype == "str":
        codes, texts = column.factorize()
        return pa.array(map(_escaped, texts), pa.string()).take(pa.array(codes, mask=codes < 0))
    return pa.array(column, from_pandas=True).cast(pa.string())


def _joined(*parts: str | pa.Array) -> pa.Array:
    """Null in the rows where a part is."""
    return pc.binary_join_element_wise(*parts, "")


def _escaped(text: str) -> str:
    """XML has no control characters."""
    return escape(one_line(text))
