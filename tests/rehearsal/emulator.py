"""MiniStack, an AWS emulator, on a free loopback port."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import boto3
import httpx2

from tests.infra.make import ROOT, cdk, make

VENV = ROOT / ".build/rehearsal"


class Stack(NamedTuple):
    url: str
    """On loopback. The stack's own Url output names another host, and is never called."""
    outputs: dict[str, str]
    printed: str


class Resource(NamedTuple):
    kind: str
    logical_id: str
    physical_id: str


class Emulator(NamedTuple):
    url: str
    scratch: Path

    def client(self, service):
        return boto3.client(service, endpoint_url=self.url)

    def make(self, target, settings, *flags):
        made = make(target, self.scratch, *flags, settings=settings, **self.endpoints())
        assert made.returncode == 0, made.stdout
        return made.stdout

    def cdk(self, folder, *arguments, **variables):
        done = cdk(folder, self.scratch, *arguments, **self.endpoints(), **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def deploy(self, settings):
        printed = self.make("deploy", settings, "--require-approval=never")
        name = settings["stack_name"]
        return Stack(self.api_url(name), self.outputs(name), printed)

    def outputs(self, stack_name):
        [stack] = self.client("cloudformation").describe_stacks(StackName=stack_name)["Stacks"]
        return {output["OutputKey"]: output["OutputValue"] for output in stack["Outputs"]}

    def resources(self, stack_name):
        listed = self.client("cloudformation").describe_stack_resources(StackName=stack_name)
        return {
            Resource(each["ResourceType"], each["LogicalResourceId"], each["PhysicalResourceId"])
            for each in listed["StackResources"]
        }

    def log_groups(self):
        pages = self.client("logs").get_paginator("describe_log_groups").paginate()
        return set(pages.search("logGroups[].logGroupName"))

    def keys(self, secret):
        stored = self.client("secretsmanager").get_secret_value(SecretId=secret)
        return json.loads(stored["SecretString"])

    def put_keys(self, secret, keys):
        secrets = self.client("secretsmanager")
        secrets.put_secret_value(SecretId=secret, SecretString=json.dumps(keys))

    def api_url(self, name):
        apis = self.client("apigatewayv2").get_apis()["Items"]
        [api_id] = [api["ApiId"] for api in apis if api["Name"].startswith(name)]
        return f"{self.url}/_aws/execute-api/{api_id}/$default"

    def endpoints(self):
        return {"AWS_ENDPOINT_URL": self.url, "AWS_ENDPOINT_URL_S3": self.url}


def names(resources, kind):
    return {each.physical_id for each in resources if each.kind == f"AWS::{kind}"}


def send(method, url, key=None, json=None, **headers):
    if key:
        headers["authorization"] = f"Bearer {key}"
    return httpx2.request(method, url, headers=headers, json=json, timeout=60, trust_env=False)


@contextmanager
def emulating(scratch, trusted_ca):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    variables = {
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "AWS_ENDPOINT_URL": url,
        "LAMBDA_EXECUTOR": "local",
        "SFTP_ENABLED": "0",
        "IOT_MTLS_ENABLED": "0",
        "SSL_CERT_FILE": str(trusted_ca),
        "TMPDIR": str(scratch),
        # Given a real Docker, it would remove containers.
        "DOCKER_HOST": f"unix://{scratch}/no-docker.sock",
    }
    log = scratch / "ministack.log"
    with log.open("wb") as sink:
        process = subprocess.Popen(
            [VENV / "bin/ministack"], env=os.environ | variables, stdout=sink, stderr=sink
        )
    try:
        deadline = time.monotonic() + 120
        while not _is_listening(port):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, "MiniStack did not start"
            time.sleep(0.1)
        yield Emulator(url, scratch)
    finally:
        process.terminate()
        process.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
