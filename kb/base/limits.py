"""Input past these limits is refused before it is parsed."""

from pathlib import Path

MAX_DOCUMENT_BYTES = 2 * 1024 * 1024
MAX_CODE_BYTES = 2 * 1024 * 1024
MAX_RECORD_BYTES = 1024 * 1024
MAX_NESTING = 32


def read_up_to(path: Path, limit: int) -> bytes:
    """Stops one byte past the limit, which shows that the file is too large without holding all of it."""
    with path.open("rb") as file:
        return file.read(limit + 1)
