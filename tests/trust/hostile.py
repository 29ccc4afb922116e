"""A repository that has control codes in every text that its authors can set."""

import json
import re

from tests.support.samples import adr
from tests.support.shop import COMPOSE, SHOP

# kb uses no such colour itself.
COLOUR = "\x1b[38;5;199m"
# All that git allows in the name of a branch.
WIDE_CODES = "\x9b2J\u202e\u2066"
CODES = f"{COLOUR}\x1b]0;seized\x07\x01\x08\x7f{WIDE_CODES}"
WITH_RETURN = f"{CODES}\rover"
# rich's own markup, and Markdown's ways to spell a code in plain letters.
SPELLED = "[/x] [link=https://a.invalid]b[/link] &#13; &#x202e; <https://a.invalid/%1b%5d0%3bseized%07>"

BRANCH = f"main{WIDE_CODES}"
DOCUMENT = "docs/adr/0001-keep-orders.md"
SOURCE = f"orders/pay{WITH_RETURN}.py"

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SERVICE = json.dumps(f"mail{WITH_RETURN}")

FILES = SHOP | {
    DOCUMENT: adr(
        f"1. Keep orders {CODES} in MongoDB [/x]",
        f"We will keep orders in MongoDB {CODES} {SPELLED}, in `orders/storage.py`.",
        f"Orders change {WITH_RETURN} weekly.\n\n## Considered Options\n\n* MongoDB\n* Files {CODES}",
    ),
    "docs/adr/0002-use-postgresql.md": f"---\ndeciders: [{_SERVICE}]\ntags: [{_SERVICE}]\n---\n"
    + adr(f"2. Use PostgreSQL for orders {CODES}", f"We will use Redis {CODES}.", status=f"Accepted {CODES}"),
    "docs/adr/0003-mail.md": adr(f"3. Send mail {CODES}", f"We will queue it {CODES}.", date=f"soon {CODES}"),
    f"docs/adr/0004-cache{WITH_RETURN}.md": adr("4. Cache prices", "We will cache them."),
    f"broken{CODES}/package.json": "{" + CODES,
    "compose.yaml": COMPOSE
    + f'  {_SERVICE}:\n    build: ./mail\n    environment:\n      ORDERS_URL: "http://orders:8000/{_SERVICE[1:]}\n',
    "mail/Dockerfile": "FROM python:3.12\n",
    "mail/package.json": f'{{"dependencies": {{{_SERVICE}: "1"}}}}',
    "mail/send.js": f'class Mail {{ "send{CODES}"() {{ deliver() }} }}\nfunction deliver() {{}}\n',
    "orders/more.sql": f'CREATE TABLE "orders{CODES}" (id int PRIMARY KEY);\n',
    SOURCE: (
        "from app import app\nfrom storage import save\n\n\n"
        f'@app.post("/pay{CODES}")\ndef pay(how="{CODES}"):\n    """Pays for orders {CODES}."""\n    return save()\n'
    ),
}


def codes_in(text):
    """Each with its surroundings."""
    return [text[max(found.start() - 60, 0) : found.end() + 20] for found in _CONTROL.finditer(text)]


def codes_on_screen(screen):
    """kb's own colours are allowed, and so is the redrawing of its progress bar."""
    return codes_in(re.sub(r"\x1b\[(?!38;5;199m)[\d;]*m|\r?\x1b\[(?:\?25[lh]|2K|1A)", "", screen))
