"""Requests generated from the OpenAPI description get answers that the description allows."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from pictopic.web.app import create_app
from pictopic.web.service import Service
from pictopic.web.upkeep import Upkeep

CHECKS = [not_a_server_error, checks.status_code_conformance, checks.response_schema_conformance]
SCHEMA = schemathesis.openapi.from_dict(create_app(Service(None, Upkeep())).openapi())
# A made-up path could name any folder of this machine.
OPERATIONS = [each.ok() for each in SCHEMA.exclude(tag="Sources").get_all_operations()]


@pytest.fixture(scope="module")
def target(serving):
    with serving() as site:
        yield site


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation.label)
@given(data=strategies.data())
@settings(max_examples=16, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
def test_no_request_breaks_the_server(target, operation, data):
    case = data.draw(strategies.one_of(*map(operation.as_strategy, GenerationMode)))
    if type(photo := (case.path_parameters or {}).get("id")) is int and photo % 4:
        case.path_parameters["id"] = photo % 80  # or few requests would get past a 404
    token = {"authorization": target.http.headers["authorization"]}
    case.call_and_validate(base_url=target.origin, headers=token, checks=CHECKS)
