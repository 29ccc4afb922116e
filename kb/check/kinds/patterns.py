"""`forbid_pattern`: a regular expression, matched within each line."""

import time
from collections.abc import Iterator

from kb.base.errors import Unreadable
from kb.base.expressions import compile_expression
from kb.check.change import Change
from kb.check.rules import Rulebook
from kb.check.trial import Match, Text, Trial, try_on_files

# A search cannot be interrupted, so each is given little. In a longer line than this, windows overlap.
_WINDOW_BYTES = 32 * 1024
_OVERLAP_BYTES = 4 * 1024
# An ordinary expression reads a hundred times faster than this, and so never uses up its spare time.
_SLOWEST_BYTES_PER_SECOND = 2_000_000
_SECONDS_FOR_A_MATCH = 0.001
_SPARE_SECONDS = 1.0
_NOT_TEXT = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp3", ".mp4", ".mov", ".pdf", ".psd"),
    *(".zip", ".gz", ".jar", ".bin", ".onnx", ".parquet"),
)


def examine(trials: list[Trial], change: Change, book: Rulebook) -> None:
    try_on_files(trials, change, lambda path: not path.lower().endswith(_NOT_TEXT), _search)


def _search(text: Text, trial: Trial) -> Iterator[Match]:
    expression, data, start = compile_expression(trial.rule.target, within_lines=True), text.data, 0
    while start < len(data):
        if trial.seconds > _SPARE_SECONDS:
            raise Unreadable("the pattern takes too long; simplify it", text.line_at(start))
        limit = start + _WINDOW_BYTES
        end = len(data) if limit >= len(data) else data.rfind(b"\n", start, limit) + 1
        began = time.process_time()
        found = expression.search(data, start, end or limit)
        after = (data.find(b"\n", found.end()) + 1 or len(data)) if found else end or limit - _OVERLAP_BYTES
        allowed = (min(after, limit) - start) / _SLOWEST_BYTES_PER_SECOND + _SECONDS_FOR_A_MATCH * bool(found)
        trial.seconds = max(0.0, trial.seconds + time.process_time() - began - allowed)
        if found:
            yield text.match(text.line_at(found.start()))
        start = after
