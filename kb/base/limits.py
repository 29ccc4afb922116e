"""Input past these limits is refused before it is parsed."""

MAX_DOCUMENT_BYTES = 2 * 1024 * 1024
MAX_CODE_BYTES = 2 * 1024 * 1024
MAX_RECORD_BYTES = 1024 * 1024
MAX_NESTING = 32
