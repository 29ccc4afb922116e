"""Reads the Kubernetes objects of one file, Kustomize's patches and generators among them."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources import trees
from kb.sources.codebase import FileReader
from kb.sources.systems.deployment.workload import arguments
from kb.sources.systems.formats.configuration import reader_for
from kb.sources.systems.formats.yaml_trees import assignments, entry_of, flattened, read_documents
from kb.sources.systems.settings import Entry
from kb.sources.systems.technologies import technology_of_image

_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "DeploymentConfig")
_POD_SPECS = dict.fromkeys((*_WORKLOADS, "Rollout"), ("spec", "template")) | {
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    "Pod": (),
}
_KINDS = "|".join(
    (*_POD_SPECS, "Service", "ConfigMap", "Secret", "Ingress", "HTTPRoute", "Kustomization", "HelmRelease")
)
_HAS_OBJECTS = re.compile(rf"^[ -]{{0,4}}kind: *[\"']?(?:{_KINDS})\b".encode(), re.MULTILINE)
_CLUSTER_ADD_ONS = ("kube-system", "local-path-storage", "cert-manager", "flux-system", "dapr-system", "metallb-system")
_IDLES = re.compile(r"(?:\S*sh -c )?(?:-- )?(?:while true; do )?(?:sleep \w+|tail -f /dev/null)(?:; done;?)?")
_BACKEND_KEY = re.compile(r"(?:ackend\.serviceName|ackend\.service\.name|backendRefs\.name)$")


class Reference(Struct, array_like=True):
    """Takes one `key` of a ConfigMap or Secret as `name`. Without a key it takes all, with `name` as their prefix."""

    source: str
    key: str
    name: str
    line: str


class KubernetesObject(Struct, omit_defaults=True):
    role: Literal["workload", "service", "values", "ingress", "renaming"]
    name: str
    line: str = ""
    image: str = ""
    # A workload's own labels, or those that a Service selects.
    labels: dict[str, str] = {}
    entries: list[Entry] = []
    references: list[Reference] = []
    # The files that a generator reads.
    files: list[str] = []
    # Its other names: an Ingress's hosts, a Service's external name, a workload's Dapr id.
    hosts: list[str] = []
    # Why a file that it holds could not be read.
    unread: str = ""


def read_objects(text: str) -> list[KubernetesObject]:
    documents = read_documents(text)
    return [found for top in documents for item in trees.items(top, "items") or [top] for found in _objects(item)]


def _read(path: str, data: bytes) -> list[KubernetesObject]:
    if re.search(r"(?:^|/)kustomization\.ya?ml$", path):
        return [found for top in read_documents(decode_text(data)) for found in _kustomization(top)]
    return read_objects(decode_text(data)) if _HAS_OBJECTS.search(data) else []


def _objects(document: Any) -> Iterator[KubernetesObject]:
    kind = trees.text(document, "kind")
    named = entry_of("", trees.dig(document, "metadata", "name"))
    if not named.value or "test" in trees.text(document, "metadata", "annotations", "helm.sh/hook"):
        return
    if trees.text(document, "metadata", "namespace") in _CLUSTER_ADD_ONS and kind in _POD_SPECS:
        return
    name, line, spec = named.value, named.line, trees.mapping(document, "spec")
    if kind in _POD_SPECS:
        yield _workload(name, line, trees.dig(document, *_POD_SPECS[kind]))
    elif kind == "Service" and "template" in spec:
        yield _workload(name, line, spec["template"])
    elif kind == "Service":
        yield KubernetesObject(
            "service", name, line, labels=_labels(spec, "selector"), hosts=trees.texts(spec, "externalName")
        )
    elif kind == "HelmRelease":
        chart = trees.text(spec, "chart", "spec", "chart") or trees.text(spec, "chart", "name")
        if technology_of_image(chart):
            hosts = [f"{name}-{role}" for role in ("master", "primary", "headless", chart)]
            yield KubernetesObject("workload", name, line, chart, hosts=hosts)
    elif kind in ("ConfigMap", "Secret"):
        # A Secret's `data` is encoded, and stays unread.
        values = trees.mapping(document, "data" if kind == "ConfigMap" else "stringData")
        yield _values(KubernetesObject("values", name, line), values)
    elif kind in ("Ingress", "HTTPRoute"):
        backends = [Entry("upstream", e.value, e.line) for e in flattened(spec) if _BACKEND_KEY.search(e.key)]
        hosts = [host for rule in trees.items(spec, "rules") for host in trees.texts(rule, "host")]
        yield KubernetesObject("ingress", name, line, entries=backends, hosts=hosts + trees.texts(spec, "hostnames"))


def _labels(parent: Any, *keys: str) -> dict[str, str]:
    return {str(key): trees.text(value) for key, value in trees.mapping(parent, *keys).items()}


def _values(holder: KubernetesObject, values: dict[str, Any]) -> KubernetesObject:
    """A key may hold a whole configuration file. If that cannot be read, the manifest around it is still sound."""
    for key, value in values.items():
        read, text = reader_for(key), trees.text(value)
        if read is None or not ("\n" in text or text.startswith("{")):
            holder.entries.append(entry_of(key, value))
            continue
        try:
            holder.entries += list(read(text))
        except Unreadable as error:
            holder.unread = holder.unread or f"in `{key}` of `{holder.name}`, {error.message}"
    return holder


def _workload(name: str, line: str, pod: Any) -> KubernetesObject:
    containers = trees.items(pod, "spec", "containers")
    main = next((c for c in containers if trees.text(c, "name") == name), containers[0] if containers else None)
    # A container that only idles is a shell for people to work in.
    idles = _IDLES.fullmatch(" ".join([*trees.texts(main, "command"), *trees.texts(main, "args")]).strip())
    image = "" if idles else trees.text(main, "image")
    workload = KubernetesObject("workload", name, line, image, _labels(pod, "metadata", "labels"))
    workload.hosts = trees.texts(pod, "metadata", "annotations", "dapr.io/app-id")
    for container in containers:
        _add_environment(workload, trees.items(container, "env"))
        command = [*trees.items(container, "command"), *trees.items(container, "args")]
        workload.entries += arguments(entry_of("", part) for part in command)
        for source in trees.items(container, "envFrom"):
            reference = trees.dig(source, "configMapRef") or trees.dig(source, "secretRef")
            _refer(workload, reference, trees.text(source, "prefix"))
    for volume in trees.items(pod, "spec", "volumes"):
        _refer(workload, trees.dig(volume, "configMap"), "")
    return workload


def _add_environment(workload: KubernetesObject, variables: list[Any]) -> None:
    for variable in variables:
        name = trees.text(variable, "name")
        if trees.text(variable, "value"):
            workload.entries.append(entry_of(name, variable["value"]))
        for kind in ("configMapKeyRef", "secretKeyRef"):
            _refer(workload, trees.dig(variable, "valueFrom", kind), name)


def _refer(workload: KubernetesObject, reference: Any, name: str) -> None:
    if source := trees.text(reference, "name"):
        line = entry_of("", reference.get("key") or reference["name"]).line
        workload.references.append(Reference(source, trees.text(reference, "key"), name, line))


def _kustomization(top: Any) -> Iterator[KubernetesObject]:
    for generator in (*trees.items(top, "configMapGenerator"), *trees.items(top, "secretGenerator")):
        files = [file.rpartition("=")[2] for key in ("envs", "env", "files") for file in trees.texts(generator, key)]
        entries = assignments(trees.dig(generator, "literals"))
        yield KubernetesObject("values", trees.text(generator, "name"), entries=entries, files=files)
    prefix, suffix = trees.text(top, "namePrefix"), trees.text(top, "nameSuffix")
    if prefix or suffix:
        yield KubernetesObject("renaming", f"{prefix}*{suffix}")
    for key in ("patches", "patchesStrategicMerge", "patchesJson6902"):
        for patch in trees.items(top, key):
            for document in read_documents(trees.text(patch, "patch") or trees.text(patch)):
                yield from _objects(document)
                if isinstance(document, list):
                    yield _operations(trees.text(patch, "target", "name"), document)


def _operations(target: str, operations: list[Any]) -> KubernetesObject:
    workload = KubernetesObject("workload", target)
    for operation in operations:
        if "/env" in trees.text(operation, "path"):
            _add_environment(workload, trees.items(operation, "value"))
    return workload


KUBERNETES = FileReader("kubernetes", list[KubernetesObject], _read)
