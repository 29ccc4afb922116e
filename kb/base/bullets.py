"""Makes a Markdown list read as a sentence."""

import re


def without_bullets(markdown: str) -> str:
    """For a passage that is shown on one line, where a list's marks would read as dashes."""
    parted = re.sub(r"(?<=[\w)`*])(?<![.:]\*\*)(?=\n{1,3} {0,12}[-*+] )", ";", markdown)
    return re.sub(r"(?m)^ {0,12}[-*+] ", "", parted)
