"""Looks for regular expressions in kb whose time grows faster than their input.

Each is given long repeats of its own letters, at two lengths. Four times the length should take four times as long.
One that is listed is harmless if its caller bounds the text, or only matches at one place.
"""

import ast
import importlib
import itertools
import re
import signal
import time
from collections.abc import Iterator
from pathlib import Path

import kb

LENGTH = 1500
PATIENCE_SECONDS = 0.3
_CALLS = ("compile", "search", "sub", "findall", "finditer", "split", "match", "fullmatch")


def expressions() -> Iterator[tuple[str, re.Pattern, bool]]:
    """Each with its place, and whether it is tried only at the start of a text."""
    top = Path(kb.__file__).parent.parent
    trees = {path: ast.parse(path.read_bytes()) for path in sorted(top.glob("kb/**/*.py")) if path.stem != "__main__"}
    for path, tree in trees.items():
        place, text = path.relative_to(top), path.read_text()
        names = vars(importlib.import_module(".".join(place.with_suffix("").parts).removesuffix(".__init__")))
        for name, value in names.items():
            for pattern in _patterns_in(value) if re.search(rf"(?m)^{name}\b", text) else ():
                uses = set(re.findall(rf"\b{name}\.(\w+)", text))
                yield f"{place} {name}", pattern, bool(uses) and uses <= {"match", "fullmatch"}
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            for call in (node for node in ast.walk(function) if isinstance(node, ast.Call) and node.args):
                called = ast.unparse(call.func)
                if called in [f"re.{one}" for one in _CALLS] and isinstance(call.args[0], ast.Constant):
                    yield f"{place}:{call.lineno}", re.compile(call.args[0].value), called.endswith("match")


def _patterns_in(value: object, depth: int = 3) -> Iterator[re.Pattern]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | tuple | list) and depth:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _patterns_in(item, depth - 1)


def pumps(pattern: re.Pattern) -> Iterator[tuple[str, str]]:
    """An opening, and what is repeated after it."""
    source = pattern.pattern if isinstance(pattern.pattern, str) else pattern.pattern.decode("latin-1")
    words = list(dict.fromkeys(re.findall(r"[A-Za-z_]{2,}", re.sub(r"\\\w|\?P<\w+>", " ", source))))[:3]
    marks = sorted(set(re.findall(r"[^\w\s]", source)) - set("?^+") | set(re.findall(r"\\([?^+])", source)))
    fillers = [" ", "\n", "a", "A", "1", "a ", "a.", "a-"]
    literal = re.sub(r"\\(\W)", r"\1", re.match(r"(?:\\\W|[^\\\[(|?*+.{$])*", source.removeprefix("^"))[0])
    openings = [*marks, *words, *(f"{word} " for word in words), literal, "a"]
    yield from (("", unit) for unit in (*fillers, *openings, *(f"{opening}a" for opening in openings), '\\"'))
    yield from itertools.product(openings, fillers[:3])


def seconds(pattern: re.Pattern, text: str, anchored: bool) -> float:
    subject = text if isinstance(pattern.pattern, str) else text.encode()
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE_SECONDS)
    try:
        pattern.fullmatch(subject) if anchored else pattern.findall(subject)
    except TimeoutError:
        return float("inf")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def main() -> None:
    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    found = list(expressions())
    for place, pattern, anchored in found:
        for opening, unit in pumps(pattern):
            short, long = (
                (f"{opening}{unit * (size // len(unit))}\1" for size in (LENGTH, 4 * LENGTH)) if unit else "aa"
            )
            if (first := seconds(pattern, short, anchored)) < 0.0007:
                continue
            if first == float("inf") or (second := seconds(pattern, long, anchored)) > 10 * first:
                growth = "stopped" if first == float("inf") else f"x{second / first:.0f}"
                print(f"{growth:8} {place}  {opening!r} + {unit!r} * n", flush=True)
                break
    print(f"{len(found)} expressions were tried.")


if __name__ == "__main__":
    main()
