"""What a script's path says: whose schema it shapes, in which dialect, and when it runs."""

import re

_DIALECT = re.compile(
    r"(?<![a-z])(postgres(?:ql)?|pg(?:sql)?|mysql|mariadb|sqlite3?|h2|hsql(?:db)?|mssql|sql-?server|oracle|db2|derby"
    r"|cockroach(?:db)?|yugabyte(?:db)?|clickhouse)(?![a-z])",
    re.IGNORECASE,
)
# Folders that say what their files are, and not whose.
_PLAIN_FOLDER = re.compile(
    r"src|main|resources|(?:db|database|sql|schema)?[-_.]?(?:migrations?|migrate|init|scripts?|changelogs?|changes)?"
    r"|schemas|ddl|tables|data|flyway|liquibase|prisma|drizzle|supabase|deploy|up|versions|common|evolutions|default"
    r"|(?:docker-entrypoint-)?initdb(?:\.d)?|v?\d.*"
)
_UNDOING = re.compile(
    r"(?:^|[/._-])(?:down|rollback|undo)\.sql$|(?:^|/)(?:down|rollbacks?|revert|undo)/|(?:^|/)u\d[\d._]*__"
)
_CLEARING = re.compile(r"(?:^|[/_-])(?:drop|clean|cleanup|teardown|uninstall|reset)(?:[-_.][^/]*)?\.sql$")
_VERSION = re.compile(r"(?:^|/)[vb]?(\d+(?:[._-]\d+)*)")


def is_forward_script(path: str) -> bool:
    path = path.lower()
    return path.endswith(".sql") and not _UNDOING.search(path) and not (_CLEARING.search(path) and not _version(path))


def owner_of(path: str) -> str:
    """Such as `services/orders`, for `services/orders/db/migrations/001.sql`."""
    folders = (_DIALECT.sub("", folder).strip("-_.") for folder in path.split("/")[:-1])
    return "/".join(folder for folder in folders if not _PLAIN_FOLDER.fullmatch(folder.lower()))


def dialect_of(path: str) -> str:
    """Empty if the path names none. In a numbered file's name, only a suffix counts."""
    folder, _, name = path.lower().rpartition("/")
    named = _DIALECT.findall(f"{folder}/{name.partition('.')[2] if _version(name) else name}")
    return named[-1] if named else ""


def running_order(path: str) -> tuple[bool, list[int], bool, str]:
    """Scripts with no number come first, and Flyway's repeatable ones last."""
    name = path.lower().rpartition("/")[2]
    return name.startswith("r__"), _version(path.lower()), not re.search(r"schema|create|init", name), path


def _version(path: str) -> list[int]:
    return [int(number) for version in _VERSION.findall(path) for number in re.findall(r"\d+", version)]
