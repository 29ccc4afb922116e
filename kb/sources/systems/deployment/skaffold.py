"""Reads from which folder Skaffold builds each image."""

from collections.abc import Sequence

from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import Codebase, FileReader
from kb.sources.names import image_name
from kb.sources.paths import file_name, folder_of, joined
from kb.sources.systems.formats.yaml_trees import read_documents


def image_folders(code: Codebase, paths: Sequence[str]) -> dict[str, str]:
    files = code.each(_ARTIFACTS, (path for path in paths if file_name(path) in ("skaffold.yaml", "skaffold.yml")))
    return {
        image: joined(folder_of(path), context) for path, built in files.items() for image, context in built.items()
    }


def _read(path: str, data: bytes) -> dict[str, str]:
    documents = read_documents(decode_text(data))
    artifacts = [artifact for document in documents for artifact in trees.items(document, "build", "artifacts")]
    return {image_name(trees.text(each, "image")): trees.text(each, "context") for each in artifacts}


_ARTIFACTS = FileReader("skaffold", dict[str, str], _read)
