"""The neighbourhood rules exist twice, as queries and on arrays."""

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from small_projects import write_project

from fln.evaluation.neighbourhood import SortedLinks, as_table, sweep
from fln.options import RuleOptions
from fln.rules import RULES, rule_named

PROTEINS = [f"p{number}" for number in range(9)]
PAIRS = [(a, b) for a in PROTEINS for b in PROTEINS if a < b]
WEIGHTS = st.sampled_from([-0.5, 0.25, 0.5, 1.0]) | st.integers(1, 1000).map(lambda whole: whole / 1000)


@settings(
    derandomize=True,
    max_examples=10,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # each example loads a graph, so shrinking would take minutes
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    weights=st.dictionaries(st.sampled_from(PAIRS), WEIGHTS, min_size=12),
    annotations=st.sets(st.tuples(st.sampled_from(PROTEINS), st.sampled_from("ABCD")), min_size=6),
    cutoffs=st.lists(WEIGHTS.map(abs), min_size=2, max_size=2),
    alpha=st.sampled_from([0.0, 1.0, 1e9]) | st.floats(0, 60),
)
def test_one_sweep_agrees_with_the_queries_at_every_cut_off(project, tmp_path, weights, annotations, cutoffs, alpha):
    project.load(write_project(tmp_path, [(*pair, weight) for pair, weight in weights.items()], sorted(annotations)))
    project.train(from_source="net")
    cutoffs = [*sorted(cutoffs, reverse=True), 0.0]

    def compare(graph):
        links = SortedLinks.of(graph.links.chosen())
        for name in (name for name in RULES if rule_named(name).query):
            swept = sweep(links, graph.annotations.members, name, cutoffs, alpha=alpha)
            for cutoff, scores in zip(cutoffs, swept, strict=True):
                queried = graph.score(rule_named(name), RuleOptions(min_weight=cutoff, alpha=alpha)).table
                assert by_cell(as_table(scores, np.arange(len(scores)))) == pytest.approx(by_cell(queried), rel=1e-9)

    project._read(compare)


def by_cell(table):
    return table.set_index(["protein", "term"]).score.to_dict()
