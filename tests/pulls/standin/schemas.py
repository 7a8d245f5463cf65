"""GitHub's published OpenAPI and GraphQL schemas."""

import functools
import hashlib
import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor

import graphql
from openapi_schema_validator import OAS30Validator

from tests.pulls.standin import rest
from tests.support import tools, warm

_BLANKS = {"string": "x", "integer": 1, "number": 1, "boolean": False, "array": []}


@functools.cache
def openapi():
    """Read in a fork, since the cost of each test's own forks grows with the memory in use."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(_used_part, tools.npm_package("@octokit/openapi")).result()


def _used_part(folder):
    source = (folder / "generated/api.github.com.json").read_text()
    whole = json.loads(source, object_hook=_with_null)
    paths = {path: whole["paths"][path] for _, path in rest.ROUTES}
    kinds = ("schemas", "parameters", "responses")
    components, pending = {kind: {} for kind in kinds}, [paths]
    while pending:
        for kind, name in re.findall(r'"#/components/(\w+)/([^"]+)"', json.dumps(pending.pop())):
            if kind in kinds and name not in components[kind]:
                components[kind][name] = whole["components"][kind][name]
                pending.append(components[kind][name])
    return {"paths": paths, "components": components}


def _with_null(node):
    """GitHub means `nullable` to extend an `enum`. The validator wants null listed there."""
    if node.get("nullable") is True and isinstance(node.get("enum"), list):
        node["enum"].append(None)
    return node


@functools.cache
def graph():
    source = (tools.npm_package("@octokit/graphql-schema") / "schema.graphql").read_text()
    return graphql.build_schema(source, assume_valid=True, no_location=True)


def _follow(node):
    while "$ref" in node:
        node = functools.reduce(dict.get, node["$ref"].split("/")[1:], openapi())
    return node


def _validate(schema, value):
    OAS30Validator({"allOf": [schema], "components": openapi()["components"]}).validate(value)


def _json_schema(holder):
    return _follow(holder).get("content", {}).get("application/json", {}).get("schema")


def check_request(method, template, query, body):
    operation = openapi()["paths"][template][method.lower()]
    known = {_follow(parameter)["name"] for parameter in operation.get("parameters", ())}
    assert set(query) <= known, f"{template} takes no {set(query) - known}"
    if body is not None:
        _validate(_json_schema(operation["requestBody"]), body)


def complete(method, template, status, value):
    """The reply, with blanks for the required fields that it leaves out. It must then be valid."""
    return json.loads(_complete(method, template, status, json.dumps(value)))


@functools.cache
def _complete(method, template, status, text):
    responses = openapi()["paths"][template][method.lower()]["responses"]
    schema = _json_schema(responses[str(status)])
    if schema is None:
        return text
    value = _fill(schema, json.loads(text))
    # Each test is a fork, so only a file can tell the next one that this shape of reply is valid.
    shape = re.sub(r"[0-9a-f]{40}", "ID", f"{method} {template} {status} {text}")
    mark = warm.folder and warm.folder / hashlib.sha256(shape.encode()).hexdigest()
    if not (mark and mark.exists()):
        _validate(schema, value)
        if mark:
            mark.touch()
    return json.dumps(value)


def _blank(schema):
    schema = _follow(schema)
    if choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return _blank(choices[0])
    if schema.get("nullable"):
        return None
    if "enum" in schema:
        return schema["enum"][0]
    return _BLANKS[schema["type"]] if schema.get("type") in _BLANKS else _fill(schema, {})


def _fill(schema, value):
    schema = _follow(schema)
    if isinstance(value, list):
        return [_fill(schema.get("items", {}), item) for item in value]
    if not isinstance(value, dict) or "properties" not in schema:
        return value
    fields = schema["properties"]
    assert set(value) <= set(fields), f"{schema.get('title')} has no {set(value) - set(fields)}"
    blanks = {
        name: _blank(fields.get(name, {}))
        for name in schema.get("required", ())
        if name not in value
    }
    return blanks | {name: _fill(fields[name], item) for name, item in value.items()}
