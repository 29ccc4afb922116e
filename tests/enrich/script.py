"""A shop with a design document, and what a model says of it."""

import shutil

from tests.support.shop import SHOP

DESIGN = "docs/design.md"
CHOICE = "We chose gRPC over REST for internal calls because the schemas are checked."
SUBTLE = "Prices are kept in whole cents."
ALSO = "A float would lose money in rounding."

FILES = SHOP | {
    DESIGN: f"# How the shop works\n\n{CHOICE}\n\n## Money\n\n{SUBTLE} {ALSO}\n",
    "README.md": "# Shop\n\nA storefront with a cart.\n",
    "orders/schema.sql": "CREATE TABLE products (id int PRIMARY KEY);\n"
    "CREATE TABLE carts (id int PRIMARY KEY, product_id int REFERENCES products (id));\n"
    "CREATE TABLE coupons (id int PRIMARY KEY, product_id int REFERENCES products (id));\n",
}


def finding(quote=SUBTLE, title="Keep prices in whole cents", **others):
    said = {"statement": "Prices are integers.", "why": "", "rejected": [], "lasting": True, "confidence": 0.9}
    return {"quote": quote, "title": title, **said, **others}


class Script(dict):
    """By agent."""

    def __init__(self):
        skills = [
            {"dependencies": ["psycopg", "invented"], "name": "Relational modelling"},
            {"dependencies": ["torch"], "name": "Deep learning"},
        ]
        self["profile"] = {"skills": skills}
        self["design-decision"] = {"findings": [finding()]}
        self["terms"] = {"terms": [{"name": "Dropshipping", "definition": "The `orders` service holds no stock."}]}
        self["industry"] = {"evidence": [], "industry": "", "confidence": 0}
        self["file-summary"] = {"summary": "Takes orders.", "layer": "api", "tags": ["Orders"]}

    def __call__(self, agent, text):
        return self[agent]


def enrich(repo, *options, status=0):
    """What waits afterwards: each title with its action."""
    return {change["title"]: change["change"] for change in repo.json("enrich", *options, status=status)["changes"]}


def pages(repo, kind, *options):
    groundings = [f"--grounding={one}" for one in ("structural", "stated", "model", "external")]
    return {
        one["title"]: one for one in repo.json("list", "--pending", "--kind", kind, *groundings, *options)["results"]
    }


def text_of(repo, page):
    return repo.git("show", f"knowledge-proposal/enrich:{page['file']}")


def forget_caches(repo):
    """As in a colleague's clone."""
    shutil.rmtree(repo.path / ".git" / "kb")
