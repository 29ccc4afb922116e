"""The stores and brokers that kb recognises. A new one is one line in the table."""

import re
from typing import NamedTuple

from kb.records.vocabulary import NodeKind
from kb.sources.systems.names import words


class Technology(NamedTuple):
    name: str
    kind: NodeKind
    # Empty where other programs often listen on it too.
    port: str
    # What it is called in images, URL schemes and keys, beside its name.
    called: tuple[str, ...] = ()
    # Parts of the names of client libraries that do not hold one of those words.
    clients: tuple[str, ...] = ()


TECHNOLOGIES = (
    Technology(
        "postgresql",
        "datastore",
        "5432",
        ("postgres", "postgis", "pgvector", "timescaledb", "pgsql", "npgsql", "pg"),
        ("psycopg", "asyncpg", "pgx", "lib/pq"),
    ),
    Technology("mysql", "datastore", "3306", ("mysqldb", "mariadb", "percona")),
    Technology("sqlserver", "datastore", "1433", ("mssql", "sqledge"), ("sqlclient",)),
    Technology("oracle", "datastore", "1521", (), ("ojdbc",)),
    Technology("cockroachdb", "datastore", "26257", ("cockroach",)),
    Technology("mongodb", "datastore", "27017", ("mongo", "documentdb", "ferretdb"), ("motor", "mgo")),
    Technology("redis", "datastore", "6379", ("rediss", "valkey", "keydb", "dragonfly"), ("jedis", "lettuce")),
    Technology("memcached", "datastore", "11211", ("memcache",)),
    Technology("cassandra", "datastore", "9042", ("scylla", "scylladb"), ("gocql",)),
    Technology("elasticsearch", "datastore", "9200", ("opensearch",)),
    Technology("solr", "datastore", ""),
    Technology("meilisearch", "datastore", "7700"),
    Technology("clickhouse", "datastore", ""),
    Technology("influxdb", "datastore", ""),
    Technology("neo4j", "datastore", "7687", ("bolt",)),
    Technology("couchdb", "datastore", "5984"),
    Technology("couchbase", "datastore", ""),
    Technology("dynamodb", "datastore", ""),
    Technology("minio", "datastore", "", (), ("s3", "boto")),
    Technology("azurite", "datastore", "", (), ("azure.storage", "azure-storage")),
    Technology("qdrant", "datastore", "6333"),
    Technology("weaviate", "datastore", ""),
    Technology("eventstore", "datastore", "2113", ("esdb",)),
    Technology("etcd", "datastore", "2379"),
    Technology("zookeeper", "datastore", "2181"),
    Technology("kafka", "queue", "9092", ("redpanda",), ("sarama", "franz-go")),
    Technology("rabbitmq", "queue", "5672", ("rabbit", "amqp", "amqps"), ("pika", "bunny", "lapin", "celery")),
    Technology("nats", "queue", "4222", ("stan",)),
    Technology("activemq", "queue", "61616", ("artemis", "jms")),
    Technology("pulsar", "queue", "6650"),
    Technology("rocketmq", "queue", "9876"),
    Technology("nsq", "queue", "4150", ("nsqd",)),
    Technology("mqtt", "queue", "1883", ("mosquitto", "emqx", "mqtts"), ("paho",)),
    Technology("sqs", "queue", "9324", ("elasticmq",)),
)
_BY_WORD = {word: technology for technology in TECHNOLOGIES for word in (technology.name, *technology.called)}
_MAX_IMAGE = 300
_BY_PORT = {technology.port: technology for technology in TECHNOLOGIES if technology.port}
# An image whose name ends in these is still the store itself. Any other ending, as in `kafka-ui`, is a tool for it.
_EDITIONS = re.compile(
    r"(?:[-_](?:server|stack|local|db|database|alpine|community|enterprise|oss|ha|cluster|streaming|broker|native"
    r"|classic|linux|management|master|primary|xe|free|cache|v?\d+))*\d*$"
)


def technology_named(text: str) -> Technology | None:
    """The one that any word of a key, a scheme or a function's name stands for."""
    parts = words(text)
    pairs = (first + second for first, second in zip(parts, [*parts[1:], ""], strict=False))
    return next((_BY_WORD[word] for word in (*pairs, *parts) if word in _BY_WORD), None)


def technology_of_image(image: str) -> Technology | None:
    repository = re.sub(r"(?::[^/]*|@.*)$", "", image[:_MAX_IMAGE].lower()).replace("azure-sql-edge", "sqledge")
    if re.search(r"(?<!con)fluent|exporter|wait-?for|backup|operator", repository):
        return None
    return _BY_WORD.get(re.split(r"[-_/]", _EDITIONS.sub("", repository.removesuffix("/server")))[-1])


def technology_on_port(port: str) -> Technology | None:
    return _BY_PORT.get(port)


def clients_in(manifest: str) -> dict[str, str]:
    """The technologies for which a manifest seems to declare a client library, each with the word that shows it."""
    text = manifest.encode("ascii", "replace").decode().lower()
    whole = {word[0]: word.start() for word in re.finditer(r"[a-z0-9]+", text)}
    found: dict[str, str] = {}
    for technology in TECHNOLOGIES:
        for word in (technology.name, *technology.called, *technology.clients):
            start = text.find(word) if len(word) > 4 or word in technology.clients else whole.get(word, -1)
            if start >= 0:
                found.setdefault(technology.name, manifest[start : start + len(word)])
    return found
