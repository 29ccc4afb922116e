"""The cloud resources that a repository's infrastructure code declares."""

from kb.sources.codebase import Codebase
from kb.sources.facts import Graph
from kb.sources.inventory.resources.cdk import cdk_parts
from kb.sources.inventory.resources.cloudformation import cloudformation_parts
from kb.sources.inventory.resources.linking import Linker
from kb.sources.inventory.resources.terraform import terraform_parts

_FINDERS = (terraform_parts, cloudformation_parts, cdk_parts)


def find_resources(code: Codebase) -> Graph:
    """A resource's name starts with its module's folder or its file, so no other file can change it."""
    return Linker(part for finder in _FINDERS for part in finder(code)).graph()
