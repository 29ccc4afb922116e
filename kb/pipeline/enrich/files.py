"""Keeps a note on each file of code. A model summarises only as many as it was asked to."""

from collections.abc import Iterable

from kb.agents.agent import fenced
from kb.agents.prompts.enrichment import FILE_SUMMARISER
from kb.base.errors import KbError, Unreadable
from kb.base.progress import Progress
from kb.base.repository import Repository
from kb.base.text import decode_text
from kb.index.codebase import Blob
from kb.index.file_notes import FileNotes
from kb.pipeline.enrich.survey import TOPIC, Survey
from kb.records.file_note import FileNote
from kb.records.types import Problem
from kb.sources.code.grammars import language_of
from kb.sources.code.notes import SUMMARY_LETTERS, note_on
from kb.sources.stack import slug
from kb.store.proposal import Proposal
from kb.store.store import Store

_SHOWN_LETTERS = 6000
_MOST_TAGS = 4
# Notes are stored as they come, so that a run that was stopped goes on where it was.
_BATCH = 500
# The other stages should not wait minutes for a large repository's first notes.
_MOST_IN_PASSING = 2000


def note_files(survey: Survey, summaries: int, *, however_many: bool) -> None:
    notes = _notes(survey, survey.files, None if however_many or summaries else _MOST_IN_PASSING)
    survey.counts.code_files = len(notes)
    # The same files each time: those that define the most, and do not say what they are for.
    silent = (path for path, note in notes.items() if note.basis != "comment" and note.layer != "test")
    chosen = sorted(silent, key=lambda path: (-notes[path].symbols, path))[:summaries]
    if survey.runtime and (paths := [path for path in chosen if notes[path].basis != "model"]):
        FileNotes(survey.store).keep(_summarised(survey, {path: notes[path] for path in paths}), survey.files)


def notes_under(repository: Repository, path: str, progress: Progress) -> tuple[dict[str, FileNote], list[Problem]]:
    """Of one file or a folder, from the repository's top. It needs no knowledge branch."""
    store = Store(repository)
    survey = Survey(Proposal(store, TOPIC), store.require_source_tip(), None, progress)
    notes = _notes(survey, (one for one in survey.files if path == "." or f"{one}/".startswith(f"{path}/")))
    if not (notes or survey.problems):
        raise KbError(
            f"`{store.source_branch or 'HEAD'}` has no code that kb reads at {path}.",
            "Files that are uncommitted, excluded, vendored or in another language have no notes.",
        )
    return notes, survey.problems


def _notes(survey: Survey, paths: Iterable[str], most: int | None = None) -> dict[str, FileNote]:
    cache, files, code = FileNotes(survey.store), survey.files, list(filter(language_of, paths))
    notes, fresh = cache.recall(code, files), {}
    unread = [path for path in code if path not in notes]
    if most and len(unread) > most:
        survey.notes.append(
            f"{len(unread) - most:,} more files have no note yet. `kb enrich --only files` reads them all."
        )
        del unread[most:]
    survey.store.objects.download(files[path] for path in unread)
    for path in survey.progress(unread, "Describing files"):
        try:
            notes[path] = fresh[path] = note_on(path, Blob(survey.store.objects, files[path]).read())
        except Unreadable as error:
            survey.code.report(path, error)
        if len(fresh) == _BATCH:
            cache.keep(fresh, files)
            fresh = {}
    cache.keep(fresh, files)
    return dict(sorted(notes.items()))


def _summarised(survey: Survey, notes: dict[str, FileNote]) -> dict[str, FileNote]:
    letters = min(_SHOWN_LETTERS, survey.letters_for(FILE_SUMMARISER))
    texts = (f"{path}\n\n{decode_text(Blob(survey.store.objects, survey.files[path]).read())}" for path in notes)
    outcomes = survey.ask(FILE_SUMMARISER, [fenced("file", text[:letters]) for text in texts], "Summarising files")
    summarised = {}
    for (path, note), outcome in zip(notes.items(), outcomes, strict=True):
        for said in outcome.outputs:
            tags = dict.fromkeys([*note.tags, *filter(None, (slug(tag[:30]) for tag in said.tags[:_MOST_TAGS]))])
            if summary := survey.worded(said.summary, SUMMARY_LETTERS):
                # A model that called it a test would change which files are chosen.
                layer = note.layer if said.layer == "test" else said.layer
                summarised[path] = FileNote(summary, layer, list(tags), "model", note.symbols)
    return summarised
