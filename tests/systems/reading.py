"""Reads a system from files that a test spells out."""

from textwrap import dedent

import msgspec

from kb.sources.codebase import Codebase
from kb.sources.inventory import find_endpoints
from kb.sources.systems import read_system


class StoringCodebase(Codebase):
    """Passes each file's result through msgpack, as the cache does."""

    def each(self, reader, paths):
        results = super().each(reader, paths)
        return {
            path: msgspec.msgpack.decode(msgspec.msgpack.encode(result), type=reader.result)
            for path, result in results.items()
        }


class Read:
    def __init__(self, files):
        contents = {path: text if isinstance(text, bytes) else dedent(text).encode() for path, text in files.items()}
        endpoints = find_endpoints(Codebase(contents.keys(), contents.__getitem__))
        code = StoringCodebase(contents.keys(), contents.__getitem__)
        self.graph = read_system(code, endpoints)
        self.problems = code.problems
        self.nodes = {node.name: node for node in self.graph.nodes}
        self.pairs = {(edge.source, edge.target) for edge in self.graph.edges}
        for found in (*self.graph.nodes, *self.graph.edges):
            assert found.evidence
            for evidence in found.evidence:
                assert evidence.text
                assert any(evidence.text.encode() in line for line in contents[evidence.path].splitlines())

    def edge(self, source, target):
        (edge,) = (edge for edge in self.graph.edges if (edge.source, edge.target) == (source, target))
        return edge

    def files(self, source, target):
        return [evidence.path for evidence in self.edge(source, target).evidence]


def compose(*built, **images):
    services = [f"  {name}:\n    build: ./{name}\n" for name in built]
    services += [f"  {name}:\n    image: {image}\n" for name, image in images.items()]
    return {"compose.yaml": "services:\n" + "".join(services)}


def deployment(name, container="", image=None):
    return (
        f"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\nspec:\n  template:\n"
        f"    metadata: {{labels: {{app: {name}}}}}\n    spec:\n      containers:\n"
        f"        - {{name: main, image: '{image or f'acme/{name}'}', {container}}}\n---\n"
    )


def service(name, app):
    return f"apiVersion: v1\nkind: Service\nmetadata:\n  name: {name}\nspec:\n  selector: {{app: {app}}}\n---\n"
