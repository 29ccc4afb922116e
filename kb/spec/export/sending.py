"""Brings what a tracker holds in line with the drafts. It may be stopped between any two requests."""

from collections.abc import Sequence

from kb.remotes.api import Refused, Unanswered
from kb.remotes.trackers.protocol import Action, Draft, Ticket, Tracker, Wiki
from kb.spec.export.report import Outcome, Report


def send_page(wiki: Wiki, draft: Draft, report: Report, *, restore: bool) -> None:
    (outcome,), page = report.results, wiki.page(draft)
    if page and page.state != "live" and not restore:
        _report_gone(outcome, page, report)
        return
    is_new = page is None or page.state != "live"
    if page is None or is_new:
        page = _create(wiki, draft, outcome)
    outcome.settle("unfinished", page)
    changed = wiki.fill(page, draft)
    outcome.action = "created" if is_new else "updated" if changed else "unchanged"


def send_tickets(
    tracker: Tracker, drafts: Sequence[Draft], tasks: Sequence[str], report: Report, *, restore: bool
) -> None:
    """`drafts` are those of `tasks` that were chosen, each with its line in the report."""
    tickets = tracker.tickets(tasks)
    for draft, outcome in zip(drafts, report.results, strict=True):
        ticket = tickets.get(draft.name)
        if ticket and ticket.state != "live" and not restore:
            _report_gone(outcome, ticket, report)
            continue
        action: Action = "unchanged"
        outcome.action = "unfinished"
        if ticket is None:
            action, ticket = "created", _create(tracker, draft, outcome)
        elif ticket.state != "live":
            action, ticket = "restored", tracker.restore(ticket, draft)
        tickets[draft.name] = ticket
        if ticket.digest != draft.digest:
            _update(tracker, ticket, draft, tickets, report)
            action = "updated" if action == "unchanged" else action
        outcome.settle(action, ticket)
    _link(tracker, {draft.name for draft in drafts}, {task: tickets[task] for task in tasks if task in tickets}, report)
    for task, ticket in tickets.items():
        if task not in tasks and ticket.state == "live":
            report.results.append(Outcome(task, "", "left", ticket.key, ticket.url))
            report.warnings.append(
                f"The task {task} has left the spec. {ticket.key} was left as it is, for you to close."
            )


def _create(client: Tracker | Wiki, draft: Draft, outcome: Outcome) -> Ticket:
    outcome.action = "unfinished"
    try:
        return client.create(draft)
    except Refused as refusal:
        # After a lost reply, it was the look for what had been made that was refused.
        if not isinstance(refusal.__context__, Unanswered):
            outcome.action = "planned"
        raise


def _update(tracker: Tracker, ticket: Ticket, draft: Draft, tickets: dict[str, Ticket], report: Report) -> None:
    # Relations go first: only the old marker tells kb's own from those that people made.
    for task in ticket.after:
        if task not in draft.after and task in tickets and (relation := ticket.blockers.get(tickets[task].id)):
            tracker.unlink(relation)
            report.relations_removed += 1
    tracker.update(ticket, draft)
    ticket.after = draft.after


def _link(tracker: Tracker, chosen: set[str], tickets: dict[str, Ticket], report: Report) -> None:
    for task, ticket in tickets.items():
        for earlier in ticket.after:
            if ticket.state != "live" or not chosen & {task, earlier}:
                continue
            if (blocker := tickets.get(earlier)) is None:
                report.warnings.append(f"{task} waits for {earlier}, which has no ticket yet. Exporting it links them.")
            elif blocker.state == "live" and blocker.id not in ticket.blockers:
                tracker.link(blocker, ticket)
                report.relations_added += 1


def _report_gone(outcome: Outcome, ticket: Ticket, report: Report) -> None:
    outcome.settle("archived" if ticket.state == "archived" else "deleted", ticket)
    report.warnings.append(f"What kb made for {outcome.id} was {ticket.state}, and stays so. --restore brings it back.")
