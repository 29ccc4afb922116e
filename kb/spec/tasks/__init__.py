"""The tasks of a spec: reading them, working them out, and storing them."""

from kb.spec.tasks.planning import tasks_of

__all__ = ["tasks_of"]
