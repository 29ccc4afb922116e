"""Tells a resource from what only joins or configures resources."""

import re

from kb.sources.inventory.resources.parts import Part, Reference

# Matched against the type in lower case, without punctuation, so one row serves every notation.
_WIRING = re.compile(
    r"(?:attachment|association|permission|binding|member|membership|assignment|mapping|subscription|policy"
    r"|route|routetable|rule(?<!eventrule)(?<!eventsrule)(?<!topicrule)|listener|subnetgroup|parametergroup|optiongroup"
    r"|instanceprofile|securitygroup(?:ingress|egress)(?:rule)?|eventtarget|scalabletarget|autoscalingtarget"
    r"|validation|version|alias|record|recordset|eip|projectservice|bucketobject|s3object|bucketdeployment"
    r"|filter|loggingconfiguration|invocation|accessentry|mounttarget|setting|asset|resolver"
    r"|originaccess(?:identity|control)|waitcondition(?:handle)?|output|cfnparameter|cfncondition)$"
    r"|^awss3(?:cfn)?bucket(?!$)|^awsstepfunctions(?!.*(?:statemachine|activity)$)"
    r"|apigateway(?:v2)?(?:cfn)?(?:resource|method|integration|deployment|stage|model|account|authorizer|usageplan)"
)
# The attributes that name what a piece of wiring belongs to.
_OWNER_KEYS = re.compile(
    r"(?:functionname|restapiid|apiid|roles?|rolename|bucket|bucketname|queues|queueurl|topics?|topicarn|rule"
    r"|securitygroupid|groupid|subnetid|loadbalancerarn|listenerarn|routetableid|principalid|members?|secretid|zoneid"
    r"|loggroupname|resourcearn)"
)


def is_resource(part: Part) -> bool:
    return part.technology is not None and not _WIRING.search(_folded(part.technology))


def owner_reference(part: Part) -> Reference | None:
    """Such as the role of a policy attachment."""
    owners = (each for each in part.references if _OWNER_KEYS.fullmatch(_folded(each.key)))
    return next(owners, None) if part.technology else None


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
