"""The stores and brokers that kb recognises. A new one is one line in the table."""

import re
from typing import NamedTuple

from kb.records.vocabulary import NodeKind
from kb.sources.names import words


class Technology(NamedTuple):
    # As people write it.
    title: str
    kind: NodeKind
    # Empty where other programs often listen on it too.
    port: str
    # What it is called in images, URL schemes and keys, beside its name.
    called: tuple[str, ...] = ()
    # Parts of the names of client libraries that do not hold one of those words.
    clients: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """As the graph has it."""
        return self.title.replace(" ", "").lower()


TECHNOLOGIES = (
    Technology(
        "PostgreSQL",
        "datastore",
        "5432",
        ("postgres", "postgis", "pgvector", "timescaledb", "pgsql", "npgsql", "pg"),
        ("psycopg", "asyncpg", "pgx", "lib/pq"),
    ),
    Technology("MySQL", "datastore", "3306", ("mysqldb", "mariadb", "percona")),
    Technology("SQL Server", "datastore", "1433", ("mssql", "sqledge"), ("sqlclient",)),
    Technology("Oracle", "datastore", "1521", (), ("ojdbc",)),
    Technology("CockroachDB", "datastore", "26257", ("cockroach",)),
    Technology("MongoDB", "datastore", "27017", ("mongo", "documentdb", "ferretdb"), ("motor", "mgo")),
    Technology("Redis", "datastore", "6379", ("rediss", "valkey", "keydb", "dragonfly"), ("jedis", "lettuce")),
    Technology("Memcached", "datastore", "11211", ("memcache",)),
    Technology("Cassandra", "datastore", "9042", ("scylla", "scylladb"), ("gocql",)),
    Technology("Elasticsearch", "datastore", "9200", ("opensearch",)),
    Technology("Solr", "datastore", ""),
    Technology("Meilisearch", "datastore", "7700"),
    Technology("ClickHouse", "datastore", ""),
    Technology("InfluxDB", "datastore", ""),
    Technology("Neo4j", "datastore", "7687", ("bolt",)),
    Technology("CouchDB", "datastore", "5984"),
    Technology("Couchbase", "datastore", ""),
    Technology("DynamoDB", "datastore", ""),
    Technology("MinIO", "datastore", "", (), ("s3", "boto")),
    Technology("Azurite", "datastore", "", (), ("azure.storage", "azure-storage")),
    Technology("Qdrant", "datastore", "6333"),
    Technology("Weaviate", "datastore", ""),
    Technology("EventStore", "datastore", "2113", ("esdb",)),
    Technology("etcd", "datastore", "2379"),
    Technology("ZooKeeper", "datastore", "2181"),
    Technology("Kafka", "queue", "9092", ("redpanda",), ("sarama", "franz-go")),
    Technology("RabbitMQ", "queue", "5672", ("rabbit", "amqp", "amqps"), ("pika", "bunny", "lapin", "celery")),
    Technology("NATS", "queue", "4222", ("stan",)),
    Technology("ActiveMQ", "queue", "61616", ("artemis", "jms")),
    Technology("Pulsar", "queue", "6650"),
    Technology("RocketMQ", "queue", "9876"),
    Technology("NSQ", "queue", "4150", ("nsqd",)),
    Technology("MQTT", "queue", "1883", ("mosquitto", "emqx", "mqtts"), ("paho",)),
    Technology("SQS", "queue", "9324", ("elasticmq",)),
)
_BY_WORD = {word: technology for technology in TECHNOLOGIES for word in (technology.name, *technology.called)}
_BY_PORT = {technology.port: technology for technology in TECHNOLOGIES if technology.port}
_MAX_IMAGE = 300
# An image whose name ends in these is still the store itself. Any other ending, as in `kafka-ui`, is a tool for it.
_EDITIONS = re.compile(
    r"(?:[-_](?:server|stack|local|db|database|alpine|community|enterprise|oss|ha|cluster|streaming|broker|native"
    r"|classic|linux|management|master|primary|xe|free|cache|v?\d+))*\d*$"
)


def technology_named(text: str) -> Technology | None:
    """The one that any word of a key, a scheme or a function's name stands for."""
    parts = words(text)
    pairs = (first + second for first, second in zip(parts, [*parts[1:], ""], strict=False))
    # `words` cuts a name such as `neo4j` at its digit.
    uncut = re.findall("[a-z0-9]+", text.lower())
    return next((_BY_WORD[word] for word in (*pairs, *parts, *uncut) if word in _BY_WORD), None)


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
