"""What came of one input, and of a whole run."""

from dataclasses import dataclass, field
from typing import Generic, Literal

from kb.agents.agent import O

FailureKind = Literal[
    "empty", "cut-off", "invalid", "too-long", "refused", "timeout", "server", "rejected", "stopped", "not-run"
]

# The cause of a failure that patience may mend.
BUSY = "busy"


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    message: str


@dataclass(frozen=True)
class Outcome(Generic[O]):
    """An input that was split has an output for each part that was answered, beside the failure of any other."""

    outputs: list[O]
    failure: Failure | None
    model: str
    cached: bool = False

    @property
    def fault(self) -> str | None:
        """Why the model failed on it. An input that was left unsent, by a stop or a dry run, has none."""
        failure = self.failure
        return failure.message if failure and failure.kind not in ("stopped", "not-run") else None


@dataclass
class Usage:
    """In a dry run, calls, tokens and cost are estimates."""

    # Requests, with retries and repairs.
    calls: int = 0
    # These four count inputs. One from the cache is answered too.
    answered: int = 0
    cached: int = 0
    failed: int = 0
    skipped: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # In US dollars. It leaves out the tokens of models whose price is unknown.
    cost: float = 0.0
    unpriced_tokens: int = 0
    stopped: str | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def could_not_run(self) -> bool:
        return bool(self.stopped or (self.failed and not self.answered))


class Failed(Exception):
    """One request came to nothing. With `again`, the same request may yet work, after `wait` seconds if known."""

    def __init__(
        self, kind: FailureKind, message: str, *, again: bool = False, wait: float | None = None, cause: str = ""
    ) -> None:
        super().__init__(message)
        self.failure = Failure(kind, message)
        self.again = again
        self.wait = wait
        # The word for it in the audit.
        self.cause = cause or kind


def stop(reason: str, cause: str = "") -> Failed:
    """No other input would fare better. The reason enters the audit, so it never quotes the server."""
    return Failed("stopped", reason, cause=cause)
