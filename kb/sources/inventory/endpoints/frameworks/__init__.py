"""The web frameworks whose route declarations are read."""

from kb.sources.inventory.endpoints.frameworks import (
    aspnet,
    controllers,
    django,
    express,
    flask,
    go,
    ktor,
    laravel,
    rails,
    rust,
    sinatra,
)

FRAMEWORKS = (
    aspnet.MINIMAL_APIS,
    controllers.ASPNET,
    controllers.JAX_RS,
    controllers.NESTJS,
    controllers.SPRING,
    controllers.SYMFONY,
    django.DJANGO,
    express.EXPRESS,
    flask.FLASK,
    go.GO,
    ktor.KTOR,
    laravel.LARAVEL,
    rails.RAILS,
    rust.RUST,
    sinatra.SINATRA,
)
