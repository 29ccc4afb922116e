"""Holds requests and replies to what is published about the forges' APIs."""

import json
import re
from functools import cache

import jsonschema

from tests.support.published import npm_file


@cache
def _openapi(name):
    return json.loads(npm_file("@octokit/openapi", "24.0.0", f"generated/{name}.json").read_bytes())


@cache
def _graphql_types():
    introspection = json.loads(npm_file("@octokit/graphql-schema", "16.0.0", "schema.json").read_bytes())
    return {kind["name"]: kind for kind in introspection.get("data", introspection)["__schema"]["types"]}


@cache
def _gitlab_declarations():
    return npm_file("@gitbeaker/core", "43.8.0", "dist/index.d.ts").read_text("utf-8")


class OpenApi:
    """GitHub's own description of its REST API. Stricter than it is written: no undeclared key passes."""

    def __init__(self, name):
        self._spec = _openapi(name)

    def check_request(self, method, template, query, body):
        operation = self._spec["paths"][template][method.lower()]
        parameters = map(self._resolved, operation.get("parameters", ()))
        declared = {one["name"]: one["schema"] for one in parameters if one["in"] == "query"}
        for name, value in query.items():
            schema = declared[name]
            self._validate(int(value) if schema.get("type") == "integer" else value, schema)
        if body is None:
            assert not operation.get("requestBody", {}).get("required")
        else:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            self._validate(body, schema)
            self._check_keys(body, schema)

    def check_reply(self, method, template, status, content):
        """The stand-in leaves out most keys, but may invent none."""
        response = self._resolved(self._spec["paths"][template][method.lower()]["responses"][str(status)])
        if status < 300:
            self._check_keys(content, response["content"]["application/json"]["schema"])

    def _validate(self, value, schema):
        jsonschema.Draft4Validator({**schema, "components": self._spec["components"]}).validate(value)

    def _check_keys(self, value, schema):
        schema = self._resolved(schema)
        schema = self._resolved(schema["oneOf"][0]) if "oneOf" in schema else schema
        if isinstance(value, list):
            for item in value:
                self._check_keys(item, schema["items"])
        elif isinstance(value, dict):
            for key, item in value.items():
                self._check_keys(item, schema["properties"][key])

    def _resolved(self, node):
        if "$ref" not in node:
            return node
        _, _, section, name = node["$ref"].split("/")
        return self._resolved(self._spec["components"][section][name])


def check_mutation(body):
    """Against GitHub's GraphQL schema. Gives the mutation's name and its input."""
    form = r"mutation\(\$input: (\w+)!\) \{ (\w+)\(input: \$input\) \{ (\w+) \} \}"
    input_type, name, selected = re.fullmatch(form, body["query"]).groups()
    types, given = _graphql_types(), body["variables"]["input"]
    (mutation,) = (field for field in types["Mutation"]["fields"] if field["name"] == name)
    assert mutation["args"][0]["type"]["ofType"]["name"] == input_type
    assert selected in [field["name"] for field in types[mutation["type"]["name"]]["fields"]]
    declared = {field["name"]: field["type"] for field in types[input_type]["inputFields"]}
    assert {key for key, kind in declared.items() if kind["kind"] == "NON_NULL"} <= given.keys() <= declared.keys()
    for key, value in given.items():
        if declared[key]["kind"] == "ENUM":
            assert value in [one["name"] for one in types[declared[key]["name"]]["enumValues"]]
    return name, given


def check_gitlab_fields(values, *type_names):
    """GitLab's own spec is in no package registry. These are the types of Gitbeaker, an independent client."""
    declared = {}
    for name in type_names:
        block = re.search(rf"^(?:type|interface) {name}\b.*?^\}}", _gitlab_declarations(), re.MULTILINE | re.DOTALL)
        for key, kind in re.findall(r"^    (\w+)\??: (.*);$", block[0], re.MULTILINE):
            declared[re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", key)] = kind
    for key, value in values.items():
        kind = declared[key]
        if kind in (simple := {"string": str, "number": int, "boolean": bool}):
            assert isinstance(value, simple[kind]), (key, kind, value)
        elif re.fullmatch(r"'\w+'( \| '\w+')*", kind):
            assert f"'{value}'" in kind, (key, kind, value)
