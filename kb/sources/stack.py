"""Names the languages, technologies and areas of work that files and packages show. A new one is one line."""

import fnmatch
import re
from functools import cache
from typing import NamedTuple

from kb.sources.code.grammars import language_of
from kb.sources.names import letters
from kb.sources.systems.technologies import TECHNOLOGIES, Technology

# Under each area, a technology and the patterns for its packages, in any ecosystem. Those with a leading slash are
# for the names of files. A pattern takes in all that shows experience of the thing, so Typer counts as Click. To
# `kb verify` those two are rivals, which is why it has a narrower table of its own.
_TABLE = {
    "Web APIs": {
        "Flask": "flask",
        "Django": "django djangorestframework",
        "FastAPI": "fastapi",
        "Express": "express",
        "Fastify": "fastify",
        "NestJS": "@nestjs/*",
        "Spring": "org.springframework*",
        "Quarkus": "io.quarkus*",
        "Ktor": "io.ktor*",
        "ASP.NET Core": "microsoft.aspnetcore.* grpc.aspnetcore*",
        "Rails": "rails",
        "Sinatra": "sinatra",
        "Laravel": "laravel/framework",
        "Symfony": "symfony/framework-bundle",
        "Slim": "slim/slim",
        "Gin": "github.com/gin-gonic/gin",
        "Echo": "github.com/labstack/echo*",
        "chi": "github.com/go-chi/chi*",
        "Gorilla": "github.com/gorilla/*",
        "Actix": "actix-web",
        "Axum": "axum",
        "Vapor": "vapor */vapor",
        "GraphQL": "*graphql* @apollo/* graphene",
        "gRPC": "grpc grpcio* @grpc/* io.grpc* grpc.* google.golang.org/grpc tonic",
    },
    "Web front ends": {
        "React": "react react-dom",
        "Next.js": "next",
        "Vue": "vue nuxt",
        "Angular": "@angular/*",
        "Svelte": "svelte",
        "Tailwind CSS": "tailwindcss",
    },
    "Mobile and desktop apps": {
        "React Native": "react-native expo",
        "Android": "androidx.*",
        "Flutter": "/pubspec.yaml",
        "Electron": "electron",
        "Tauri": "tauri @tauri-apps/*",
    },
    "Command-line tools": {
        "Click": "click typer",
        "Cobra": "github.com/spf13/cobra",
        "clap": "clap",
        "Commander": "commander",
    },
    "Data storage": {
        "SQLite": "*sqlite*",
        "SQLAlchemy": "sqlalchemy flask-sqlalchemy sqlmodel",
        "Prisma": "prisma @prisma/*",
        "TypeORM": "typeorm",
        "Sequelize": "sequelize",
        "Hibernate": "org.hibernate*",
        "Entity Framework": "*entityframeworkcore*",
        "GORM": "gorm.io/gorm",
        "Diesel": "diesel",
        "Spanner": "*spanner*",
    },
    "Messaging": {"Celery": "celery", "Sidekiq": "sidekiq", "Bull": "bull bullmq", "MassTransit": "masstransit*"},
    "Data analysis": {
        "NumPy": "numpy",
        "pandas": "pandas",
        "Polars": "polars",
        "Spark": "pyspark org.apache.spark*",
        "Airflow": "apache-airflow*",
        "dbt": "dbt-* /dbt_project.yml",
    },
    "Machine learning": {
        "PyTorch": "torch",
        "TensorFlow": "tensorflow* keras @tensorflow/*",
        "scikit-learn": "scikit-learn",
        "Transformers": "transformers sentence-transformers",
        "ONNX": "onnx*",
        "LangChain": "langchain* @langchain/*",
        "OpenAI API": "openai",
        "Anthropic API": "anthropic @anthropic-ai/sdk",
    },
    "Observability": {
        "OpenTelemetry": "*opentelemetry*",
        "Prometheus": "*prometheus* prom-client",
        "Sentry": "sentry* @sentry/* io.sentry* github.com/getsentry/*",
    },
    "Authentication": {
        "JWT": "pyjwt jsonwebtoken io.jsonwebtoken* github.com/golang-jwt/* *.jwtbearer",
        "Keycloak": "*keycloak*",
        "Passport": "passport",
    },
    "Cloud": {
        "AWS": "boto3 aws-* @aws-sdk/* awssdk.* com.amazonaws* software.amazon.* github.com/aws/*",
        "Google Cloud": "google-cloud-* @google-cloud/* cloud.google.com/* com.google.cloud* google.cloud.*",
        "Azure": "azure-* azure.* @azure/* com.azure* github.com/azure/*",
    },
    "Infrastructure": {
        "Docker": "/dockerfile /dockerfile.* /*.dockerfile /compose.y*ml /docker-compose*.y*ml",
        "Kubernetes": "k8s.io/client-go kubernetes /kustomization.y*ml /skaffold.y*ml",
        "Helm": "/chart.yaml",
        "Terraform": "/*.tf",
    },
    "Continuous integration": {
        "GitHub Actions": "/.github/workflows/*.y*ml",
        "GitLab CI": "/.gitlab-ci.yml",
        "Jenkins": "/jenkinsfile",
    },
    "Testing": {
        "pytest": "pytest",
        "Jest": "jest",
        "Vitest": "vitest",
        "JUnit": "junit:* org.junit*",
        "xUnit": "xunit*",
        "RSpec": "rspec*",
        "PHPUnit": "phpunit/phpunit",
        "Playwright": "playwright @playwright/*",
        "Cypress": "cypress",
        "Locust": "locust",
    },
}
# These hint at a store that is known to be there, but alone they show none.
_AMBIGUOUS = frozenset({"bolt", "stan", "jms", "artemis", "dragonfly", "s3", "boto", "celery", "motor", "oracle"})
_LANGUAGES = {"javascript": "JavaScript", "typescript": "TypeScript", "tsx": "TypeScript", "csharp": "C#"}
_LANGUAGES |= {"cpp": "C++", "php": "PHP"}
_UNPARSED = {"scala": "Scala", "ex": "Elixir", "erl": "Erlang", "dart": "Dart", "hs": "Haskell", "clj": "Clojure"}
_UNPARSED |= {"lua": "Lua", "zig": "Zig", "fs": "F#", "ml": "OCaml", "jl": "Julia", "r": "R", "sol": "Solidity"}


class Named(NamedTuple):
    """A technology and its area, as people write them."""

    name: str
    area: str


def slug(name: str) -> str:
    """As in a tag: `csharp`, `next-js`, `web-apis`."""
    return "-".join(re.findall(r"[^\W_]+", name.lower().replace("#", "sharp").replace("++", "pp")))


@cache
def name_for(tag: str) -> str:
    """How people write what a tag such as `technology:postgresql` stands for."""
    names = [*_TABLE, *(name for area in _TABLE.values() for name in area), *(one.title for one in TECHNOLOGIES)]
    names += [*_LANGUAGES.values(), *_UNPARSED.values()]
    value = tag.rpartition(":")[2]
    return next((name for name in names if letters(slug(name)) == letters(value)), value.replace("-", " ").capitalize())


def language_named(path: str) -> str | None:
    """None for a header too, which may be C or C++."""
    if path.endswith(".h"):
        return None
    if language := language_of(path):
        return _LANGUAGES.get(language, language.capitalize())
    return _UNPARSED.get(path.rpartition(".")[2].lower()) if "." in path else None


@cache
def shown_by_package(package: str) -> tuple[Named, ...]:
    """`package` is its name, without the ecosystem."""
    name = package.lower()
    listed = [named for named, pattern in _patterns(files=False) if pattern.match(name)]
    return (*listed, *(_named(store) for store in TECHNOLOGIES if _is_client(name, store)))


def shown_by_file(path: str) -> Named | None:
    name = f"/{path if path.startswith('.github/') else path.rpartition('/')[2]}".lower()
    return next((named for named, pattern in _patterns(files=True) if pattern.match(name)), None)


def shown_by_node(technology: str | None) -> Named | None:
    return next((_named(store) for store in TECHNOLOGIES if store.name == technology), None)


def every_technology() -> list[Named]:
    return [*(Named(name, area) for area, names in _TABLE.items() for name in names), *map(_named, TECHNOLOGIES)]


def _named(store: Technology) -> Named:
    return Named(store.title, "Messaging" if store.kind == "queue" else "Data storage")


def _is_client(package: str, store: Technology) -> bool:
    """As `ioredis` and `kafkajs` are, and `redistribute` is not."""
    if store.name == "azurite" or "bbolt" in package:
        return False
    names = "|".join(re.escape(name) for name in (store.name, *store.called, *store.clients) if name not in _AMBIGUOUS)
    return bool(
        names
        and re.search(rf"(?<![a-z])(?:py|a?io|hi|p|lib)?(?:{names})(?:js|lib|client|connector|ose)?(?![a-z])", package)
    )


@cache
def _patterns(*, files: bool) -> list[tuple[Named, re.Pattern[str]]]:
    return [
        (Named(name, area), re.compile("|".join(map(fnmatch.translate, globs))))
        for area, technologies in _TABLE.items()
        for name, written in technologies.items()
        if (globs := [glob for glob in written.split() if glob.startswith("/") == files])
    ]
