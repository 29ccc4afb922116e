from tests.forges.conftest import no_forge_in_the_environment, serve

__all__ = ["no_forge_in_the_environment", "serve"]
