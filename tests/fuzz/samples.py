"""The files that other tests spell out, so that each form that gets a test is also fuzzed."""

import ast
import re
from pathlib import Path
from textwrap import dedent

TESTS = Path(__file__).parent.parent
_PATH = re.compile(r"(?:[\w.\[\]-]+/)*(?:[\w-]*(?:\.[\w-]+)*\.[a-zA-Z]+|[A-Z]\w+file)")


def projects_in(*folders):
    """Each `{path: text}` that is written in the tests of these folders."""
    projects = []
    for tree in _modules(folders):
        named = {}
        assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.Dict))
        for node in sorted(assignments, key=lambda node: node.lineno):
            if isinstance(node, ast.Assign):
                named[ast.unparse(node.targets[0])] = _text(node.value, named)
                continue
            pairs = (
                (_text(key, named), _text(value, named)) for key, value in zip(node.keys, node.values, strict=True)
            )
            projects.append({path: _bytes(text) for path, text in pairs if text and _PATH.fullmatch(path)})
    return [project for project in projects if project]


def texts_in(*folders):
    """Each text of several lines."""
    texts = (_text(node, {}) for tree in _modules(folders) for node in ast.walk(tree))
    return [_bytes(text) for text in texts if text.count("\n") > 3]


def _modules(folders):
    return [ast.parse(path.read_bytes()) for folder in folders for path in sorted((TESTS / folder).glob("*.py"))]


def _text(node, named):
    if isinstance(node, ast.Name):
        return named.get(node.id, "")
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _bytes(text):
    return dedent(text).encode(errors="replace")
