"""Lists what a repository holds: endpoints, dependencies, cloud resources and tables. It runs none of its code."""

from kb.sources.inventory.dependencies import find_dependencies
from kb.sources.inventory.endpoints import find_endpoints
from kb.sources.inventory.entities import find_entities
from kb.sources.inventory.resources import find_resources

__all__ = ["find_dependencies", "find_endpoints", "find_entities", "find_resources"]
