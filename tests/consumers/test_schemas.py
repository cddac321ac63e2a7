"""Real output against the published JSON Schemas."""

import json
import tomllib

import pytest
from jsonschema import Draft202012Validator, ValidationError


@pytest.fixture
def validate(fixtures):
    def against(subject, value):
        schema = json.loads((fixtures.parent / f"docs/schemas/{subject}.json").read_text())
        Draft202012Validator(schema).validate(value)

    return against


@pytest.fixture
def check_output(builddrift, validate):
    def check(command, *arguments):
        output = json.loads(builddrift(command, "--format", "json", *arguments, codes=(0, 1, 2)))
        validate(command, output)
        with pytest.raises(ValidationError):
            validate(command, {**output, "schema": "one"})

    return check


def test_show(check_output, fixtures):
    logs = list(fixtures.glob("*/*/build.log"))
    assert logs
    for log in logs:
        check_output("show", log)


def test_diff_explain_and_check(check_output, fixtures):
    pairs = list(fixtures.glob("pairs/*/"))
    assert pairs
    for pair in pairs:
        check_output("diff", pair / "old.log", pair / "new.log")
        check_output("explain", pair / "new.log")
        check_output("explain", pair / "new.log", "--baseline", pair / "old.log")
        check_output("check", pair / "new.log", "--lock", pair / "old.log")


def test_history(check_output, fixtures):
    check_output("history", *sorted(fixtures.glob("series/*.log")))


def test_bisect(check_output, tmp_path):
    (tmp_path / "old.txt").write_text("idna==3.6\nsix==1.15.0\n")
    (tmp_path / "new.txt").write_text("idna==3.7\nsix==1.16.0\n")
    command = ["python", "-c", "import six; assert six.__version__ < '1.16'"]
    check_output("bisect", tmp_path / "old.txt", tmp_path / "new.txt", "--", *command)


def test_run(builddrift, validate, tmp_path):
    report = tmp_path / "report.json"
    for status in (0, 1):
        options = ["--state", tmp_path / "state", "--name", "job", "--report", report]
        builddrift("run", *options, "--", "sh", "-c", f"exit {status}", codes=(status,))
        validate("run", json.loads(report.read_text()))


def test_policy(validate, fixtures):
    policies = list(fixtures.glob("formats/policy-*.toml"))
    assert policies
    for policy in policies:
        validate("policy", tomllib.loads(policy.read_text()))
    with pytest.raises(ValidationError):
        validate("policy", {"rule": [{"match": "six", "level": "loud"}]})
