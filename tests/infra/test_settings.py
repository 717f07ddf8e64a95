import json
import re

import pytest

from agent_tools_cdk.settings import Options, Settings, SettingsError, StackSettings, read_settings
from tests.infra.make import ROOT

JWT = {
    "auth": "jwt",
    "jwt_issuer": "https://login.example.test/",
    "jwt_audiences": ["agents"],
    "jwt_scopes": ["tools/call"],
}
CERTIFICATE = "arn:aws:acm:us-east-1:111122223333:certificate/1234-abcd"
SECRET = "arn:aws:secretsmanager:us-east-1:111122223333:secret:"


def test_the_default_is_closed_and_on_arm():
    settings = read_settings({"agent_tools": {}})
    assert (settings.auth, settings.architecture, settings.allowed_origins) == ("key", "arm64", [])


def test_settings_may_come_as_json_text():
    assert read_settings({"agent_tools": json.dumps(JWT)}) == StackSettings(**JWT)


@pytest.mark.parametrize(
    "origin", ["https://app.example.test", "http://localhost:3000", "https://example.test:80"]
)
def test_origins_as_browsers_send_them_are_taken(origin):
    assert Settings(allowed_origins=[origin]).allowed_origins == [origin]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"auht": "iam"}, "auht is not a setting. Did you mean auth?"),
        ({"zzz": 1}, "zzz is not a setting. These are: tools, auth,"),
        ({"auth": "None"}, "auth is 'None'. Input should be 'key', 'iam', 'jwt' or 'none'."),
        ({"auth": None}, "auth is None."),
        ({"stack_name": "my_stack"}, "stack_name is 'my_stack'. Input should be up to 64 letters"),
        ({"architecture": "amd64"}, "Input should be 'arm64' or 'x86_64'"),
        ({"memory_mb": "1024"}, "memory_mb is '1024'. Input should be a valid integer"),
        ({"memory_mb": 64}, "greater than or equal to 128"),
        ({"rate_limit": 0}, "rate_limit is 0."),
        ({"burst_limit": True}, "burst_limit is True."),
        ({"log_retention_days": 10}, "one of CloudWatch's (1, 3, 5, 7, 14,"),
        ({"alarm_email": "nobody"}, "one e-mail address"),
        ({"allowed_origins": "https://a.test"}, "Input should be a valid list"),
        ({"allowed_origins": ["*"]}, "allowed_origins.0 is '*'. Input should be an origin"),
        ({"allowed_origins": ["https://a.test/"]}, "an origin as browsers send it"),
        ({"allowed_origins": ["https://A.test"]}, "an origin as browsers send it"),
        ({"allowed_origins": ["https://a.test:443"]}, "an origin as browsers send it"),
        ({"auth": "jwt"}, "also needs jwt_issuer, jwt_audiences, jwt_scopes."),
        (JWT | {"jwt_scopes": []}, "also needs jwt_scopes."),
        (JWT | {"jwt_scopes": ["a b"]}, "one value, with no spaces"),
        (JWT | {"jwt_issuer": "http://login.example.test"}, "an https URL"),
        (JWT | {"auth": "none"}, 'would be ignored without "auth": "jwt"'),
        ({"tools": ["merge"]}, "There is no tool 'merge': choose from merge_json, "),
        ({"tools": []}, "tools is []. No tool is named"),
        ({"tools": "merge_json"}, "Input should be a valid list"),
        ({"domain_name": "a.example.test"}, "also needs certificate_arn, hosted_zone_id or both"),
        ({"certificate_arn": CERTIFICATE}, "certificate_arn would be ignored without domain_name"),
        ({"hosted_zone_id": "Z123"}, "hosted_zone_id would be ignored without domain_name"),
        ({"domain_name": "https://a.example.test"}, "a host name like tools.example.com"),
        ({"domain_name": "*.example.test"}, "a host name like"),
        ({"domain_name": "A.example.test"}, "in lower case"),
        ({"hosted_zone_id": "example.test"}, "a hosted zone's id"),
        ({"certificate_arn": "1234-abcd"}, "the ARN of an ACM certificate"),
        ({"permissions_boundary": "Boundary"}, "the ARN of an IAM policy"),
        ({"alarm_topic_arn": "arn:aws:sns:us-east-1:111122223333:a.fifo"}, "a standard SNS topic"),
        ({"keys_secret_arn": SECRET + "keys"}, "a secret's complete ARN"),
        ({"keys_secret_arn": SECRET + "keys-AbC123", "auth": "iam"}, 'without "auth": "key"'),
        ({"tags": {"aws:team": "a"}}, "not start with aws:"),
        ({"tags": {"team": 7}}, "tags.team is 7. Input should be a valid string"),
        ({"tags": {"team": "a,b"}}, "1 to 256 letters"),
        ({"tags": {"team": ""}}, "tags.team is ''. Input should be 1 to 256 letters"),
        ({"reserved_concurrency": 0}, "reserved_concurrency is 0. Input should be greater than 0."),
        ({"reserved_concurrency": True}, "reserved_concurrency is True."),
        ({"retain": "true"}, "retain is 'true'. Input should be a valid boolean."),
        ({"public_pages": 0}, "public_pages is 0. Input should be a valid boolean."),
        ("{auth: iam}", "Invalid JSON"),
        ([], "Input should be a valid dictionary"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(SettingsError, match=re.escape(message)):
        read_settings({"agent_tools": given})


def test_each_mistake_gets_one_line():
    with pytest.raises(SettingsError) as refusal:
        read_settings({"agent_tools": {"reserved_concurrency": 0, "retian": True}})
    assert str(refusal.value).splitlines() == [
        "Please mend context.agent_tools in cdk.json: " + problem
        for problem in (
            "reserved_concurrency is 0. Input should be greater than 0.",
            "retian is not a setting. Did you mean retain?",
        )
    ]


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ({"agent-tools": {}}, "The settings are missing"),
        ({"agent_tools": {}, "auth": "iam"}, "Move auth into context.agent_tools"),
    ],
)
def test_misplaced_settings_are_not_ignored(context, message):
    with pytest.raises(SettingsError, match=message):
        read_settings(context)


def test_the_manual_lists_every_setting():
    rows = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/deploy.md").read_text(), re.MULTILINE)
    assert set(StackSettings.model_fields) <= set(rows)


def test_the_construct_declares_every_setting_but_the_stacks_name():
    assert set(Options.__annotations__) == set(StackSettings.model_fields) - {"stack_name"}
