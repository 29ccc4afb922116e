"""Reads each markup into blocks. A new one is a module with `parse(text)`, and a line in `paths.MARKUPS`."""

from importlib import import_module

from kb.sources.documents.markup.blocks import Block
from kb.sources.documents.markup.headers import split_header
from kb.sources.documents.paths import MARKUPS, extension


def parse(path: str, text: str) -> list[Block]:
    fields, body = split_header(text)
    parser = import_module(f"{__name__}.{MARKUPS.get(extension(path), 'markdown')}")
    return [*fields, *parser.parse(body)]
