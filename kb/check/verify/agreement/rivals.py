"""Products that do the same job. A new family is one line."""

from collections import defaultdict
from functools import cache

from kb.check.verify.technologies import known_technologies
from kb.index.terms import phrase_terms
from kb.sources.systems.technologies import TECHNOLOGIES

# Each job has the families of technologies.txt that do it, as `FAMILY/ECOSYSTEM`, and other products by name.
# A project seldom wants two of the first sort, even if a decision does not say what for.
_EXCLUSIVE = {
    "relational database": "postgresql, mysql, mariadb, oracle, sqlserver, cockroachdb",
    "package manager": "package manager/npm, bun",
    "python package manager": "package manager/pypi, conda",
    "ci cd pipeline runner": "pipelines/none, concourse, teamcity, buildkite",
    "frontend ui framework": "react, angular, vue, svelte, ember",
    "build tool": "build/maven, bazel, sbt",
    "bundler": "bundler/npm",
    "container orchestration": "kubernetes, nomad, ecs, swarm",
    "infrastructure code provisioning": "infrastructure/none, cloudformation",
}
_OTHERS = {
    "database datastore data": ", ".join(one.name for one in TECHNOLOGIES if one.kind == "datastore")
    + ", database/any, cache/any, search engine/any, s3",
    "message broker queue bus": ", ".join(one.name for one in TECHNOLOGIES if one.kind == "queue")
    + ", broker/any, kinesis, redis",
    "programming language": "python, java, kotlin, scala, go, rust, ruby, php, typescript, javascript, csharp, elixir",
    "cloud hosting provider": "aws, azure, gcp, google cloud, heroku",
    "api protocol style": "protocol/any, rest, soap",
    "serialization format": "json, xml, yaml, toml, protobuf, avro, msgpack",
    "web framework": "web framework/pypi, web framework/gem, web framework/maven, server framework/npm, nestjs, spring",
    "unit test framework": "test runner/npm",
    "browser test framework": "browser tests/npm",
    "reverse proxy": "nginx, haproxy, traefik, envoy, caddy",
    "configuration management": "ansible, puppet, chef",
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
        for name in {product_terms(name) for item in names.split(", ") for name in _named_by(item)}:
            by_term[min(name)].append((name, job))
    return by_term


def _named_by(item: str) -> list[str]:
    if "/" not in item:
        return [item]
    return [name for one in known_technologies() if f"{one.family}/{one.ecosystem}" == item for name in one.aliases]
