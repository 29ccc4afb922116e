"""What the documents of one folder teach."""

from msgspec import Struct

from kb.records.types import Problem
from kb.sources.documents.forms.form import Form


class Lesson(Struct):
    """The forms are by their family's key."""

    forms: dict[str, Form] = {}
    unreadable: list[Problem] = []
