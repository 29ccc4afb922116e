"""The knowledge branch's own CODEOWNERS. A forge reads that file from a pull request's base."""

import re
from collections.abc import Sequence

from kb.base.errors import KbError

_HEADING = "# Who reviews the knowledge. The code's CODEOWNERS does not reach this branch.\n"
# An invented owner would be an error on the forge, or a stranger.
WITHOUT_OWNERS = f"{_HEADING}# Name them on a line such as: * @ORGANISATION/TEAM\n"


def codeowners(owners: Sequence[str]) -> str:
    for owner in owners:
        if not re.fullmatch(r"@[\w.-]+(/[\w.-]+)*|[\w.+-]+@[\w-]+(\.[\w-]+)+", owner):
            raise KbError(f"{owner!r} cannot be an owner.", "Give @user, @organisation/team or an email address.")
    return f"{_HEADING}* {' '.join(owners)}\n" if owners else WITHOUT_OWNERS
