"""The key check: an API Gateway authorizer over a secret that maps names to keys.

It imports boto3, which is slow to load, so no other function may import this module.
"""

import json
import os
from collections.abc import Callable, Mapping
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
        offered = _bearer_token(event.get("headers") or {})
        if not offered:
            return {"isAuthorized": False}
        # An unreadable secret raises: the caller gets a 500, which unlike a denial is not cached.
        secret = secrets.get(os.environ[SECRET_VARIABLE], max_age=SECRET_CACHE_SECONDS)
        names = [name for name, key in _read_keys(secret).items() if _same(offered, key)]
        if not names:
            return {"isAuthorized": False}
        return {"isAuthorized": True, "context": {"keyName": names[0]}}

    return handler


def _bearer_token(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _read_keys(secret: Any) -> dict[str, str]:
    try:
        keys = json.loads(secret)
    except ValueError:
        keys = None  # the parser's error holds the secret, so it goes no further
    if not isinstance(keys, dict) or not all(isinstance(key, str) for key in keys.values()):
        raise ValueError('The secret must be a JSON object of strings, like {"name": "key"}.')
    return keys


def _same(offered: str, key: str) -> bool:
    """In constant time. As bytes, because compare_digest refuses text that is not ASCII."""
    return compare_digest(
        offered.encode(errors="surrogatepass"), key.encode(errors="surrogatepass")
    )
