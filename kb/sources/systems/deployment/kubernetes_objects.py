"""Reads the Kubernetes objects of one file, Kustomize's patches and generators among them."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from kb.base.errors import Unreadable
from kb.base.text import decode_text
from kb.sources.codebase import FileReader
from kb.sources.systems.deployment.workload import arguments
from kb.sources.systems.formats import yaml_trees as tree
from kb.sources.systems.formats.configuration import reader_for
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
    documents = tree.read_documents(text)
    return [found for top in documents for item in tree.items(top, "items") or [top] for found in _objects(item)]


def _read(path: str, data: bytes) -> list[KubernetesObject]:
    if re.search(r"(?:^|/)kustomization\.ya?ml$", path):
        return [found for top in tree.read_documents(decode_text(data)) for found in _kustomization(top)]
    return read_objects(decode_text(data)) if _HAS_OBJECTS.search(data) else []


def _objects(document: Any) -> Iterator[KubernetesObject]:
    kind = tree.text(document, "kind")
    named = tree.entry("", tree.dig(document, "metadata", "name"))
    if not named.value or "test" in tree.text(document, "metadata", "annotations", "helm.sh/hook"):
        return
    if tree.text(document, "metadata", "namespace") in _CLUSTER_ADD_ONS and kind in _POD_SPECS:
        return
    name, line, spec = named.value, named.line, tree.mapping(document, "spec")
    if kind in _POD_SPECS:
        yield _workload(name, line, tree.dig(document, *_POD_SPECS[kind]))
    elif kind == "Service" and "template" in spec:
        yield _workload(name, line, spec["template"])
    elif kind == "Service":
        yield KubernetesObject(
            "service", name, line, labels=_labels(spec, "selector"), hosts=tree.texts(spec, "externalName")
        )
    elif kind == "HelmRelease":
        chart = tree.text(spec, "chart", "spec", "chart") or tree.text(spec, "chart", "name")
        if technology_of_image(chart):
            hosts = [f"{name}-{role}" for role in ("master", "primary", "headless", chart)]
            yield KubernetesObject("workload", name, line, chart, hosts=hosts)
    elif kind in ("ConfigMap", "Secret"):
        # A Secret's `data` is encoded, and stays unread.
        values = tree.mapping(document, "data" if kind == "ConfigMap" else "stringData")
        yield _values(KubernetesObject("values", name, line), values)
    elif kind in ("Ingress", "HTTPRoute"):
        backends = [Entry("upstream", e.value, e.line) for e in tree.flattened(spec) if _BACKEND_KEY.search(e.key)]
        hosts = [host for rule in tree.items(spec, "rules") for host in tree.texts(rule, "host")]
        yield KubernetesObject("ingress", name, line, entries=backends, hosts=hosts + tree.texts(spec, "hostnames"))


def _labels(parent: Any, *keys: str) -> dict[str, str]:
    return {str(key): tree.text(value) for key, value in tree.mapping(parent, *keys).items()}


def _values(holder: KubernetesObject, values: dict[str, Any]) -> KubernetesObject:
    """A key may hold a whole configuration file. If that cannot be read, the manifest around it is still sound."""
    for key, value in values.items():
        read, text = reader_for(key), tree.text(value)
        if read is None or not ("\n" in text or text.startswith("{")):
            holder.entries.append(tree.entry(key, value))
            continue
        try:
            holder.entries += list(read(text))
        except Unreadable as error:
            holder.unread = holder.unread or f"in `{key}` of `{holder.name}`, {error.message}"
    return holder


def _workload(name: str, line: str, pod: Any) -> KubernetesObject:
    containers = tree.items(pod, "spec", "containers")
    main = next((c for c in containers if tree.text(c, "name") == name), containers[0] if containers else None)
    # A container that only idles is a shell for people to work in.
    idles = _IDLES.fullmatch(" ".join([*tree.texts(main, "command"), *tree.texts(main, "args")]).strip())
    image = "" if idles else tree.text(main, "image")
    workload = KubernetesObject("workload", name, line, image, _labels(pod, "metadata", "labels"))
    workload.hosts = tree.texts(pod, "metadata", "annotations", "dapr.io/app-id")
    for container in containers:
        _add_environment(workload, tree.items(container, "env"))
        command = [*tree.items(container, "command"), *tree.items(container, "args")]
        workload.entries += arguments(tree.entry("", part) for part in command)
        for source in tree.items(container, "envFrom"):
            _refer(
                workload, tree.dig(source, "configMapRef") or tree.dig(source, "secretRef"), tree.text(source, "prefix")
            )
    for volume in tree.items(pod, "spec", "volumes"):
        _refer(workload, tree.dig(volume, "configMap"), "")
    return workload


def _add_environment(workload: KubernetesObject, variables: list[Any]) -> None:
    for variable in variables:
        name = tree.text(variable, "name")
        if tree.text(variable, "value"):
            workload.entries.append(tree.entry(name, variable["value"]))
        for kind in ("configMapKeyRef", "secretKeyRef"):
            _refer(workload, tree.dig(variable, "valueFrom", kind), name)


def _refer(workload: KubernetesObject, reference: Any, name: str) -> None:
    if source := tree.text(reference, "name"):
        line = tree.entry("", reference.get("key") or reference["name"]).line
        workload.references.append(Reference(source, tree.text(reference, "key"), name, line))


def _kustomization(top: Any) -> Iterator[KubernetesObject]:
    for generator in (*tree.items(top, "configMapGenerator"), *tree.items(top, "secretGenerator")):
        files = [file.rpartition("=")[2] for key in ("envs", "env", "files") for file in tree.texts(generator, key)]
        entries = tree.assignments(tree.dig(generator, "literals"))
        yield KubernetesObject("values", tree.text(generator, "name"), entries=entries, files=files)
    prefix, suffix = tree.text(top, "namePrefix"), tree.text(top, "nameSuffix")
    if prefix or suffix:
        yield KubernetesObject("renaming", f"{prefix}*{suffix}")
    for key in ("patches", "patchesStrategicMerge", "patchesJson6902"):
        for patch in tree.items(top, key):
            for document in tree.read_documents(tree.text(patch, "patch") or tree.text(patch)):
                yield from _objects(document)
                if isinstance(document, list):
                    yield _operations(tree.text(patch, "target", "name"), document)


def _operations(target: str, operations: list[Any]) -> KubernetesObject:
    workload = KubernetesObject("workload", target)
    for operation in operations:
        if "/env" in tree.text(operation, "path"):
            _add_environment(workload, tree.items(operation, "value"))
    return workload


KUBERNETES = FileReader("kubernetes", list[KubernetesObject], _read)
