"""The ways in which an edge shows itself. A new one is one module and one line in the table."""

from collections.abc import Callable

from kb.sources.systems.edges.addressed import link_addresses
from kb.sources.systems.edges.dapr import link_dapr_components
from kb.sources.systems.edges.grpc import link_stubs
from kb.sources.systems.edges.links import Links
from kb.sources.systems.edges.named import link_idle_stores, link_names
from kb.sources.systems.edges.needed import link_needs
from kb.sources.systems.edges.registered import link_registered
from kb.sources.systems.edges.routes import link_requests
from kb.sources.systems.edges.topics import link_topics
from kb.sources.systems.system import System

# The surest come first, since the later ones lean on what is known by then.
FINDERS: tuple[Callable[[System, Links], None], ...] = (
    link_addresses,
    link_stubs,
    link_dapr_components,
    link_needs,
    link_names,
    link_registered,
    link_requests,
    link_topics,
    link_idle_stores,
)
