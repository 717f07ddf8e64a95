"""The key check: an API Gateway authorizer over a secret that maps names to keys.

It imports boto3, which is slow to load, so no other function may import this module.
"""

import json
import os
from collections.abc import Callable
from hmac import compare_digest
from typing import Any, Final

from aws_lambda_powertools.utilities.parameters import SecretsProvider
from botocore.config import Config

SECRET_VARIABLE: Final = "AGENT_TOOLS_KEYS_SECRET"
"""The secret's ARN."""

SECRET_CACHE_SECONDS: Final = 60

# Both attempts end within the 10 seconds that API Gateway gives an authorizer.
_IMPATIENT = Config(connect_timeout=2, read_timeout=2, retries={"total_max_attempts": 2})


def key_authorizer() -> Callable[[dict[str, Any], Any], dict[str, Any]]:
    secrets = SecretsProvider(boto_config=_IMPATIENT)

    def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
        scheme, _, token = (event.get("headers") or {}).get("authorization", "").partition(" ")
        # Keys are compared as bytes, because compare_digest refuses text that is not ASCII.
        offered = token.strip().encode(errors="surrogatepass")
        if offered and scheme.lower() == "bearer":
            # An unreadable secret raises. That gives a 500, which unlike a denial is not cached.
            secret = secrets.get(os.environ[SECRET_VARIABLE], max_age=SECRET_CACHE_SECONDS)
            keys = _read_keys(secret)
            if names := [name for name, key in keys.items() if compare_digest(offered, key)]:
                return {"isAuthorized": True, "context": {"keyName": names[0]}}
        return {"isAuthorized": False}

    return handler


def _read_keys(secret: Any) -> dict[str, bytes]:
    try:
        keys = json.loads(secret)
    except ValueError:
        keys = None  # the parser's error holds the secret, so it goes no further
    if not isinstance(keys, dict) or not all(isinstance(key, str) for key in keys.values()):
        raise ValueError('The secret must be a JSON object of strings, like {"name": "key"}.')
    return {name: key.encode(errors="surrogatepass") for name, key in keys.items()}
