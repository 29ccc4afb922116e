"""Lets an agent start an ingest. It names no file, and is told titles but no quote from any conversation."""

from kb.agents.runtime import open_runtime
from kb.base.errors import KbError
from kb.base.text import counted
from kb.index.scope import PENDING
from kb.mcp.tools import IngestChats
from kb.pipeline.chats.ingest import Request, ingest
from kb.query.briefing.asking import Asking
from kb.query.briefing.items import Sheet
from kb.query.briefing.records import record_item


def ingested(asking: Asking, call: IngestChats) -> Sheet:
    if call.cursor:
        raise KbError("An ingest has no further pages.", "search_knowledge with include_pending finds the rest.")
    asking.store.require_tip()
    runtime = open_runtime(asking.repository, command="mcp ingest_chats")
    result = ingest(asking.repository, Request(), runtime)
    done, after = result.tally, Asking(asking.repository, asking.folder, PENDING)
    summaries = after.catalog.summaries_of([*done.new, *done.confirmed])
    items = [
        record_item(section, summaries[record_id])
        for section, ids in (("proposed", done.new), ("said again", done.confirmed))
        for record_id in ids
    ]
    notes = [f"Read {counted(len(result.read), 'conversation')}; {result.unchanged:,} had not changed."]
    if waiting := len(result.proposal.changes):
        notes.append(f"Waiting for review: {counted(waiting, 'record')}. Tell the user to run `kb review`.")
    if done.held_back:
        notes.append(f"{done.held_back:,} more are held back until those are reviewed.")
    if result.problems:
        notes.append(f"{counted(len(result.problems), 'file')} could not be read in full. `kb ingest` names them.")
    notes += [f"Unfinished: {counted(count, 'window')}. {reason}" for reason, count in result.failures.items()]
    notes += runtime.usage.warnings if runtime else []
    return after.sheet(items, notes, reads_code=False)
