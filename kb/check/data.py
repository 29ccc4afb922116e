"""A verdict as JSON, and as SARIF 2.1.0."""

import hashlib
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from kb.check.rules import Rule
from kb.check.verdict import Finding, Verdict


def as_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "violations": list(map(finding_as_json, verdict.violations)),
        "waived": list(map(finding_as_json, verdict.waived)),
        "lifted": [
            {**rule_as_json(rule), "how": how, "matches": [_place(one) for one in verdict.excused if one.rule == rule]}
            for rule, how in verdict.lifted.items()
        ],
        "not_checked": [
            {**(rule_as_json(one.rule) if one.rule else {}), "reason": one.reason} for one in verdict.unchecked
        ],
        "rules": [{**rule_as_json(trial.rule), "examined": trial.examined} for trial in verdict.trials],
    }


def rule_as_json(rule: Rule) -> dict[str, Any]:
    decision = rule.decision
    return {
        "decision": decision.id,
        **{name: getattr(decision, name) for name in ("title", "number", "source")},
        "why": decision.reason,
        **{name: getattr(rule, name) for name in ("kind", "target", "hint", "applies_to")},
        "except": rule.exceptions,
    }


def finding_as_json(finding: Finding) -> dict[str, Any]:
    return {**_place(finding), **rule_as_json(finding.rule), "waiver": finding.waiver}


def as_sarif(verdict: Verdict) -> dict[str, Any]:
    rules = {_rule_id(trial.rule): trial.rule for trial in verdict.trials}
    levels = (("error", verdict.violations), ("warning", verdict.excused), ("note", verdict.waived))
    notices = [{"level": "warning", "message": _message(str(one))} for one in verdict.unchecked]
    run = {
        "tool": {
            "driver": {
                "name": "kb",
                "version": version("kb-knowledge"),
                "rules": [_descriptor(rule_id, rule) for rule_id, rule in rules.items()],
            }
        },
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(finding, level) for level, findings in levels for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _place(finding: Finding) -> dict[str, Any]:
    return {"path": finding.path, "line": finding.line, "text": finding.text}


def _rule_id(rule: Rule) -> str:
    return f"{rule.decision.id}/{rule.kind or 'rule'}-{hashlib.sha256(rule.target.encode()).hexdigest()[:6]}"


def _descriptor(rule_id: str, rule: Rule) -> dict[str, Any]:
    return {
        "id": rule_id,
        "shortDescription": {"text": f"{rule.decision.title}: forbids {rule}"},
        "fullDescription": {"text": rule.decision.reason or rule.decision.title},
        "help": {"text": rule.hint or f"See `kb show {rule.decision.id}`."},
    }


def _result(finding: Finding, level: str) -> dict[str, Any]:
    rule = finding.rule
    location = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line},
    }
    result: dict[str, Any] = {
        "ruleId": _rule_id(rule),
        "level": level,
        "message": _message(f"“{rule.decision.title}” forbids {finding.subject}. {rule.hint}".strip()),
        "locations": [{"physicalLocation": location}],
    }
    return result | (
        {"suppressions": [{"kind": "inSource", "justification": finding.waiver}]} if finding.waiver else {}
    )


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, square brackets make a link."""
    return {"text": text.replace("[", "\\[").replace("]", "\\]")}
