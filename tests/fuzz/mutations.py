"""Damages a file: as bytes, as lines and words, or as the tree of values that it holds."""

import copy
import json
import re

import yaml

from kb.base.text import printable
from tests.fuzz.campaign import FLOOD

ODD_TEXTS = [
    *("", " ", "\n", "\0", "\ud800", "\udfff x", "\x1b[31m", "\u2028", "\x85", "\x0c", "\ufeff", "İ", "ß", "😀"),
    *("²", "٣", "①", "0", "-1", "1e999", "nan", "9" * 20, "9" * 5000, "0000-00-00", "31/02/2024", "0001-01-01"),
    *("9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59", "x" * 5000, ".", "..", "../..", "/", "//", "!", "\\"),
    *("http://[", "http://a:99999", "http://a:x/", "//[x]", "file://%00", "%", "%s", "{0}", "\\1", "\\g<x>", "[z-a]"),
    *('"\\ud800"', '"\\0"', '"\\e"', "&#xD800;", "&#0;", "&#99999999999;", "%ff%00", "${", "${A:-${A}}", "$(A)"),
    *("{{", "}}", "{{ . }}", "{{ end }}", "&a", "*a", "&a [*a]", "<<: *a", "!!binary", "? ", ": ", "- ", "---", "..."),
    *"()[]{}<>\"'`*_#|=:;,@$~-+?",
    *("```", "<!--", "-->", "<![", "/*", "## ", "|---|", "====", ".. ", "::", "[x]: y", "[a](", "<<<<<<< "),
]
ODD_VALUES = [None, True, False, 0, -1, 1.5, 2**63, 10**30, -(10**18), 1e308, float("inf"), float("nan")]
ODD_VALUES += [[], {}, [None], [[]], [{}], [1], ["a"], {"a": None}, {"": {}}, {"a": ["b"]}]

_WORD = re.compile(r"\w+|\"[^\"\n]*\"|\S")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def mutated(rng, name, data):
    if FLOOD:
        return _flooded(rng, data.decode(errors="replace")).encode()
    if rng.random() < 0.6 and (changed := _as_tree(rng, name, data)):
        return changed
    if rng.random() < 0.1:
        return mutated_bytes(rng, data)
    text = mutated_text(rng, data.decode(errors="replace"))
    return text.encode(rng.choice(["utf-8"] * 30 + ["utf-16", "cp1252"]), "replace")


def mutated_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([1, 2, 8])):
        at = rng.randint(0, len(data))
        data[at : at + 2] = rng.randbytes(2)
    return bytes(data[: rng.randint(0, len(data))] if rng.random() < 0.3 else data)


def mutated_text(rng, text):
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        text = rng.choice([_words_changed, _words_changed, _lines_changed])(rng, text)
    return text


def mutated_tree(rng, tree):
    """A value may also take another's place, which makes repeated ids, and circles of parents and includes."""
    tree = copy.deepcopy(tree)
    for _ in range(rng.choice([1, 1, 2, 4])):
        if not (slots := list(_slots(tree))):
            break
        holder, key = rng.choice(slots)
        value, luck = holder[key], rng.random()
        if luck < 0.15:
            del holder[key]
        elif luck < 0.2 and isinstance(holder, dict):
            holder[rng.choice(ODD_TEXTS)] = holder.pop(key)
        elif luck < 0.35:
            other, other_key = rng.choice([slot for slot in slots if _is_alike(slot[0][slot[1]], value)])
            holder[key] = copy.deepcopy(other[other_key])
        elif luck < 0.4:
            holder[key] = rng.choice([[value], {"a": value}, [value, copy.deepcopy(value)]])
        elif luck < 0.65 and isinstance(value, str):
            holder[key] = _as_json(rng, value) or mutated_text(rng, value)
        else:
            holder[key] = copy.deepcopy(rng.choice(rng.choice([ODD_VALUES, ODD_TEXTS])))
    return tree


def _is_alike(one, other):
    both_text = isinstance(one, str) and isinstance(other, str)
    return abs(len(one) - len(other)) < 8 if both_text else type(one) is type(other)


def _slots(tree):
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    for key in keys:
        yield tree, key
        yield from _slots(tree[key])


def _as_tree(rng, name, data):
    text = data.decode(errors="replace")
    try:
        if name.endswith(".jsonl"):
            records = mutated_tree(rng, [json.loads(line) for line in text.split("\n") if line])
            return "".join(json.dumps(record) + "\n" for record in records).encode()
        if name.endswith((".yaml", ".yml")):
            return _as_yaml(rng, text).encode()
        if header := re.match(r"(?s)---\n(.*?\n)(---\n.*)", text):
            return f"---\n{_as_yaml(rng, header[1])}{header[2]}".encode()
    except (ValueError, yaml.YAMLError):
        return None
    return (_as_json(rng, text) or "").encode()


def _as_json(rng, text):
    try:
        return json.dumps(mutated_tree(rng, json.loads(text)), indent=1) if text.startswith(("{", "[")) else None
    except ValueError:
        return None


def _as_yaml(rng, text):
    documents = mutated_tree(rng, list(yaml.load_all(text, _LOADER)))
    # libyaml cannot write half a surrogate pair.
    dumper = _DUMPER if printable(shown := json.dumps(documents, ensure_ascii=False)) == shown else yaml.SafeDumper
    return yaml.dump_all(documents, Dumper=dumper, sort_keys=False, allow_unicode=True)


def _words_changed(rng, text):
    words = list(_WORD.finditer(text))
    if not words:
        return rng.choice(ODD_TEXTS)
    numbers = [word for word in words if word[0].isdigit()]
    word, odd = rng.choice(numbers if numbers and rng.random() < 0.2 else words), rng.choice(ODD_TEXTS)
    others = [rng.choice(words)[0], word[0] * rng.choice([2, 40]), f'"{odd}"', odd[:3] * 1500]
    new = rng.choice(["", odd, odd, odd + word[0], word[0] + odd, others[0], *others])
    return text[: word.start()] + new + text[word.end() :]


def _lines_changed(rng, text):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    line, end = lines[at], at + rng.choice([1, 1, 1, 3, len(lines)])
    cut = rng.randint(0, len(line))
    choices = [[], lines[at:end] * 2, [rng.choice(lines), line], ["  " + line], [line.lstrip()], [line[:cut]]]
    lines[at:end] = rng.choice([*choices, [line[cut:]], [rng.choice(ODD_TEXTS) + line], lines[at:end][::-1]])
    return "\n".join(lines)


def _flooded(rng, text):
    word = rng.choice(list(_WORD.finditer(text)) or [re.match("", text)])
    at = rng.choice([word.start(), word.end(), word.end() - word[0].endswith('"')])
    line = text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
    units = [" ", " ", "\n", "a", "1", "a ", "a.", "a/", "a-", '\\"', "\\n", word[0], f"{word[0]} ", f"\n{line}"]
    unit = rng.choice([*units, *rng.choices("([{<*`'/\\$#-_", k=4), text[at : at + rng.randint(1, 20)]]) or " "
    return text[:at] + unit * (FLOOD // len(unit)) + text[at:]
