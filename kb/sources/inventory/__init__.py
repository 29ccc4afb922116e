"""Lists what a repository holds: endpoints, dependencies, cloud resources and tables. It runs none of its code."""

from kb.sources.inventory.endpoints import find_endpoints

__all__ = ["find_endpoints"]
