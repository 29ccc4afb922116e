"""Turns texts into vectors, with whichever model the user has chosen."""

from kb.base.user_settings import load_user_settings
from kb.index.embedders.embedder import Embedder, Unavailable

__all__ = ["Embedder", "Unavailable", "chosen_embedder"]


def chosen_embedder() -> Embedder:
    settings = load_user_settings()
    if settings.embedding_url:
        from kb.index.embedders.endpoint import EndpointEmbedder

        return EndpointEmbedder(settings.embedding_url, settings.embedding_model, settings.embedding_key_variable)
    from kb.index.embedders.local import LocalEmbedder

    return LocalEmbedder(settings.embedding_model)
