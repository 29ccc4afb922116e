"""Each family's way in, below the command line's last resort. What comes out must be fit to store."""

import contextlib
import io
from collections import defaultdict

from msgspec import msgpack

from kb.cli.main import run
from kb.index.symbols.jobs import KEY_SEPARATOR, VALUE_SEPARATOR, Linker, outline_file
from kb.pipeline.chats.transcript import Transcript
from kb.pipeline.graph.assembly import Assembly
from kb.sources import documents
from kb.sources.chats.project import Project
from kb.sources.chats.reading import open_chats, read_turns
from kb.sources.codebase import Codebase
from kb.sources.documents.designs import read_design
from kb.sources.documents.forms.shape import shape_of
from kb.sources.inventory import find_dependencies, find_endpoints, find_entities, find_resources
from kb.sources.inventory.endpoints.grpc import described_methods
from kb.sources.systems import read_system


class _CachingCodebase(Codebase):
    def each(self, reader, paths):
        results = super().each(reader, paths).items()
        return {path: msgpack.decode(msgpack.encode(one, enc_hook=str), type=reader.result) for path, one in results}


def read_document(path, files, included=False):
    data, sidecars = files[path], {name: files[name] for name in documents.sidecars(path) if name in files}
    reading = documents.read_document(path, data, sidecars, included=included)
    reading = msgpack.decode(msgpack.encode(reading), type=documents.Reading)
    msgpack.encode(documents.settle({path: reading}, set(files)))
    documents.excerpts(path, data)
    shape_of(path, data, sidecars)
    read_design(f"docs/design/{path.rpartition('/')[2]}", data)


def read_graph(files):
    code = _CachingCodebase(files.keys(), files.__getitem__)
    endpoints, assembly = find_endpoints(code), Assembly(several_repositories=False)
    assembly.add_system(read_system(code, endpoints, described_methods(code)), endpoints, find_dependencies(code))
    assembly.add(find_resources(code))
    assembly.add(find_entities(code))
    msgpack.encode([assembly.nodes, assembly.warnings, code.problems])
    return assembly.nodes, code.problems


def read_code(folder, paths):
    outlined = [outline_file(folder, (path, "stamp")) for path in paths]
    msgpack.encode(outlined)
    outlines, directory = {one.file.path: one.outline for one in outlined if one.outline}, defaultdict(list)
    for one in outlined:
        for entry in one.file.keys.split(KEY_SEPARATOR):
            key, has_value, value = entry.partition(VALUE_SEPARATOR)
            directory[key].append(value if has_value else one.file.path)
    link = Linker(lambda path: outlines[path][0], directory)
    for path, (_, references) in outlines.items():
        msgpack.encode(link((path, references)))
    return [one.file for one in outlined]


def read_chats(path):
    problems = []
    for chat in open_chats(path):
        msgpack.encode([chat, *read_turns(chat, problems), problems])
        transcript = Transcript(chat, Project((path.parent,)))
        msgpack.encode(transcript.reading)
        list(transcript.windows(4000))
    return problems


def run_kb(repo, *arguments):
    """The exit status. A bug is raised, since the tests set `KB_DEBUG`."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        status = run(["-C", str(repo.path), *arguments])
    assert status in (0, 1) or errors.getvalue(), "it failed without a word"
    assert "Usage:" not in errors.getvalue(), arguments
    return status
