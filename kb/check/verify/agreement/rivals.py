"""Products that do the same job. A new family is one line."""

from collections import defaultdict
from functools import cache

from kb.index.terms import phrase_terms
from kb.sources.systems.technologies import TECHNOLOGIES

# A project seldom wants two of these, even if a decision does not say what for.
_EXCLUSIVE = {
    "relational database": "postgresql postgres mysql mariadb oracle sqlserver mssql cockroachdb",
    "package manager": "npm yarn pnpm bun",
    "python package manager": "poetry pipenv uv pdm conda",
    "ci cd pipeline runner": "jenkins circleci travis concourse teamcity buildkite github+actions gitlab+ci",
    "frontend ui framework": "react angular vue svelte ember",
    "build tool": "maven gradle bazel sbt",
    "bundler": "webpack vite rollup esbuild parcel",
    "container orchestration": "kubernetes nomad ecs swarm",
    "infrastructure code provisioning": "terraform opentofu pulumi cloudformation cdk",
}
_OTHERS = {
    "database datastore data": " ".join(one.name for one in TECHNOLOGIES if one.kind == "datastore")
    + " postgres mariadb mongo valkey opensearch sqlite s3",
    "message broker queue bus": " ".join(one.name for one in TECHNOLOGIES if one.kind == "queue") + " kinesis redis",
    "programming language": "python java kotlin scala go golang rust ruby php typescript javascript csharp elixir",
    "cloud hosting provider": "aws azure gcp google+cloud heroku",
    "api protocol style": "rest graphql grpc soap",
    "serialization format": "json xml yaml toml protobuf avro msgpack",
    "web framework": "django flask fastapi rails express fastify nestjs spring quarkus",
    "unit test framework": "jest vitest mocha jasmine",
    "browser test framework": "cypress playwright selenium puppeteer",
    "reverse proxy": "nginx haproxy traefik envoy caddy",
    "configuration management": "ansible puppet chef",
}
# Other names of one product.
_SAME = {"postgres": "postgresql", "mongo": "mongodb", "golang": "go", "mssql": "sqlserver", "k8s": "kubernetes"}


def product_terms(text: str) -> frozenset[str]:
    return frozenset(_aliases().get(term, term) for term in phrase_terms(text))


def families_of(terms: frozenset[str]) -> frozenset[str]:
    """Each family goes by the words for its job."""
    return frozenset(job for term in terms for name, job in _products().get(term, ()) if name <= terms)


def is_exclusive(family: str) -> bool:
    return family in _EXCLUSIVE


@cache
def _aliases() -> dict[str, str]:
    return {phrase_terms(alias)[0]: phrase_terms(name)[0] for alias, name in _SAME.items()}


@cache
def _products() -> dict[str, list[tuple[frozenset[str], str]]]:
    by_term = defaultdict(list)
    for job, names in (_EXCLUSIVE | _OTHERS).items():
        for name in map(product_terms, names.split()):
            by_term[min(name)].append((name, job))
    return by_term
