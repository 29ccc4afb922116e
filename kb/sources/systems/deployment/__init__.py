"""What the deployment files run. A new kind of file is one module and one line in the table."""

from collections.abc import Callable, Sequence

from kb.sources.codebase import Codebase
from kb.sources.systems.deployment.aspire import aspire_workloads
from kb.sources.systems.deployment.compose import compose_workloads
from kb.sources.systems.deployment.helm import helm_workloads
from kb.sources.systems.deployment.kubernetes import kubernetes_workloads
from kb.sources.systems.deployment.workload import Workload

# Where several describe one service, the first names it.
DEPLOYMENTS: tuple[Callable[[Codebase, Sequence[str]], list[Workload]], ...] = (
    compose_workloads,
    aspire_workloads,
    kubernetes_workloads,
    helm_workloads,
)
