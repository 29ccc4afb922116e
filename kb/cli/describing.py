"""The words and colours in which records are shown."""

from kb.cli.output import styled
from kb.records.summary import Summary
from kb.records.types import Source

STATUS_COLOURS = {
    "accepted": "green",
    "proposed": "cyan",
    "rejected": "red",
    "withdrawn": "red",
    "deprecated": "yellow",
    "superseded": "yellow",
}


def day_of(summary: Summary) -> str:
    if summary.date:
        return str(summary.date)
    return f"first seen {summary.first_seen}" if summary.first_seen else "undated"


def quoted(source: Source) -> str:
    accepted = f", accepted with “{source.agreed}”" if source.agreed else ""
    return f"“{' '.join((source.quote or '').split())}”{accepted} ({source.place})"


def facts_line(summary: Summary) -> str:
    status = styled(summary.standing, fg=STATUS_COLOURS.get(summary.status))
    source = summary.sources[0].place if summary.sources else summary.file
    return " · ".join([status, *(styled(fact) for fact in (day_of(summary), summary.number, source) if fact)])


def cautions(summary: Summary) -> list[str]:
    """What a reader must not overlook."""
    contested = [record_id for record_id in summary.superseded_by if record_id not in summary.replaced_by]
    remarks = [
        summary.pending and f"not reviewed yet ({summary.change or 'new'})",
        summary.replaced_by and f"replaced by {', '.join(summary.replaced_by)}",
        summary.replaced_by_broken and f"replaced by {', '.join(summary.replaced_by_broken)}, whose file is broken",
        contested and f"{', '.join(contested)} would replace it, if reviewed and accepted",
        summary.stale and f"stale: {summary.stale_reason}",
    ]
    return [remark for remark in remarks if isinstance(remark, str)]
