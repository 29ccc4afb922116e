"""What a tool's result means. Two tools ask the person something, so their results are the person's own acts."""

import datetime
from collections.abc import Iterator

from kb.sources.chats.calls import Call, question_from
from kb.sources.chats.claude_code.prompts import texts_in
from kb.sources.chats.conversation import Turn
from kb.sources.chats.values import Json, clip, key_of, list_at, object_at, objects_at, text_at, time_at

_APPROVED = "User has approved"
_REFUSED = "The user doesn't want to proceed"
_PLAN_HEADING = "## Approved Plan"


def turns_for(call: Call, block: Json, record: Json) -> Iterator[Turn]:
    result, time = "\n".join(texts_in(block.get("content"))), time_at(record, "timestamp")
    details = object_at(record, "toolUseResult")
    by_person = not block.get("is_error") and not record.get("isSidechain")
    if call.tool == "AskUserQuestion" and by_person and (answers := list(_answers(call, result, details, time))):
        yield from answers
    elif call.tool == "ExitPlanMode" and (plan := _plan(call, result, details)):
        if by_person and result.startswith(_APPROVED):
            yield Turn(role="plan", text=clip(plan), key=key_of(call.key, "approved"), time=time)
        else:
            yield _unapproved(call, plan)
            yield call._replace(arguments="").turn(result)
    else:
        yield call.turn(result)
    if block.get("is_error") and not record.get("isSidechain") and (reason := _reason_for_refusing(result)):
        yield Turn(role="answer", text=reason, key=key_of(call.key, "refused"), time=time, tool=call.tool)


def unanswered(call: Call) -> Turn:
    if call.tool == "ExitPlanMode" and (plan := text_at(call.arguments, "plan")):
        return _unapproved(call, plan)
    return call.turn()


def _unapproved(call: Call, plan: str) -> Turn:
    return Turn(role="assistant", text=clip(plan), key=key_of(call.key, "plan"), time=call.time)


def _reason_for_refusing(result: str) -> str:
    """What the person typed on turning down a tool's call or a plan."""
    said = result.partition("the user said:\n")[2] if result.startswith(_REFUSED) else ""
    # These are the program's words for the button that breaks off a question.
    return "" if said.startswith("The user ") else clip(said.partition("\n\nNote: The user's next message")[0])


def _plan(call: Call, result: str, details: Json) -> str:
    """The result has the plan as approved, which the person may have edited."""
    in_result = result.partition(_PLAN_HEADING)[2].partition("\n")[2]
    return (text_at(details, "plan") or in_result or text_at(call.arguments, "plan")).strip()


def _answers(call: Call, result: str, details: Json, time: datetime.datetime | None) -> Iterator[Turn]:
    questions = objects_at(call.arguments, "questions") or objects_at(details, "questions")
    for place, asked in enumerate(questions):
        wording = text_at(asked, "question")
        listed = ", ".join(map(text_at, list_at(details, "answers", wording)))
        if answer := clip(text_at(details, "answers", wording) or listed or _quoted_answer(result, wording)):
            labels = [text_at(option, "label").strip() for option in objects_at(asked, "options")]
            several = [label for label in labels if asked.get("multiSelect") and f", {label}, " in f", {answer}, "]
            question = question_from(asked, several or [answer])
            yield Turn(role="answer", text=answer, key=key_of(call.key, place), time=time, question=question)


def _quoted_answer(result: str, wording: str) -> str:
    """From `"question"="answer", "question"="answer". You can now…`, where nothing is escaped."""
    rest = result.partition(f'"{wording}"="')[2]
    if '"="' in rest:
        return rest.partition('"="')[0].rpartition('", "')[0]
    return rest.rpartition('". ')[0]
