"""Finds which library of the CDK each name in a file comes from."""

import re

from kb.sources.inventory.syntax.nodes import parts, written
from kb.sources.inventory.syntax.source import Source

# The last part of the pattern is the library, such as `aws-s3`, `aws_s3`, `services.s3` or `awss3`.
_LIBRARY = re.compile(r"(?:aws-cdk-lib/|@aws-cdk/|aws_cdk\.|/awscdk(?:/v2)?/)aws[-_]?([\w-]+)|awscdk\.services\.(\w+)")
_MEMBER = re.compile(r"\baws_(\w+)(?:\s+as\s+(\w+))?")
_CDK = re.compile(r"aws[-_]?cdk")
_IMPORTS = ("import", "lexical_declaration")


def imported_libraries(source: Source) -> dict[str, str]:
    """Such as {"s3": "aws_s3", "Queue": "aws_sqs"}."""
    libraries = {}
    for statement in _imports(source):
        if match := _LIBRARY.search(statement):
            library = f"aws_{(match[1] or match[2]).replace('-', '_')}"
            libraries.update(dict.fromkeys(re.findall(r"[\w-]+", statement), library))
        elif _CDK.search(statement):
            libraries.update({alias or f"aws_{name}": f"aws_{name}" for name, alias in _MEMBER.findall(statement)})
    return libraries


def _imports(source: Source) -> list[str]:
    statements = [written(node) for node in parts(source.root) if node.type.startswith(_IMPORTS)]
    if source.language == "go":
        return [line for statement in statements for line in statement.split("\n")]
    return statements
