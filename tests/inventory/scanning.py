from textwrap import dedent

from kb.sources.codebase import Codebase


def codebase(files):
    return Codebase(list(files), lambda path: _as_bytes(files[path]))


def found_in(finder, files):
    """What the finder gives, once it is known that nothing was reported and that all evidence can be found again."""
    code = codebase(files)
    found = finder(code)
    assert code.problems == {}
    for fact in found if isinstance(found, list) else [*found.nodes, *found.edges]:
        evidence = getattr(fact, "evidence", ())
        for each in evidence if isinstance(evidence, tuple) else [evidence]:
            assert each.text
            assert any(each.text in line for line in files[each.path].splitlines())
    return found


def links(graph):
    return [(edge.source, edge.target) for edge in graph.edges]


def _as_bytes(content):
    return content if isinstance(content, bytes) else dedent(content).encode()
