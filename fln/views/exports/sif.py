"""SIF, a line for each link."""

from pathlib import Path

from fln.views.subnetwork import Subnetwork


def write_sif(network: Subnetwork, path: Path) -> None:
    """Ids only. A protein with no link has a line to itself."""
    links, ids = network.links, network.proteins.id
    alone = ids[~ids.isin([*links.protein_a.unique(), *links.protein_b.unique()])]
    lines = (links.protein_a + "\tlink\t" + links.protein_b).tolist() + alone.tolist()
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
