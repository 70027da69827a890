"""Checks replies against the OpenAPI file."""

import json
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

OPENAPI = Path(__file__).parents[2] / "docs/openapi.yaml"


def closed(schema):
    """Clients must allow for new fields, but a reply that has one which the file lacks is a fault."""
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **copy} if "properties" in copy else copy


DOCUMENT = closed(yaml.safe_load(OPENAPI.read_text()))


def checked(route, status, text, method="get"):
    response = DOCUMENT["paths"][route][method]["responses"][str(status)]
    if "$ref" in response:
        response = DOCUMENT["components"]["responses"][response["$ref"].split("/")[-1]]
    schema = {**response["content"]["application/json"]["schema"], "components": DOCUMENT["components"]}
    reply = json.loads(text)
    Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(reply)
    return reply
