"""Damaged deployment files, manifests and schemas are reported by name, and the graph is still made."""

from kb.base.errors import KbError
from kb.records.graph import Node
from kb.records.parsing import parse_yaml, write_yaml
from tests.fuzz.campaign import further_samples, fuzz
from tests.fuzz.mutations import mutated
from tests.fuzz.readers import read_graph
from tests.fuzz.samples import projects_in


def test_damaged_deployments_give_nodes_that_can_be_stored(tmp_path):
    projects = projects_in("systems", "inventory", "graph") + further_samples("deployments")

    def attempt(rng, keep):
        files = dict(rng.choice(projects))
        for name in rng.choices(list(files), k=2):
            files[name] = mutated(rng, name, files[name])
        keep(files)
        try:
            nodes, problems = read_graph(files)
            assert problems.keys() <= files.keys()
            for node in rng.sample(nodes, min(len(nodes), 2)):
                assert parse_yaml(write_yaml(node), Node).name == node.name
        except KbError as error:
            raise AssertionError(f"one file stopped the whole scan: {error}") from error

    fuzz(50, attempt, tmp_path)
