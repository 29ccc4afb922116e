"""Sends a spec to a tracker: its tasks as tickets, or the whole of it as a page."""

from kb.spec.export.exporting import Request, export_spec
from kb.spec.export.report import Report

__all__ = ["Report", "Request", "export_spec"]
