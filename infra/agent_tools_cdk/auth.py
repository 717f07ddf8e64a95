"""The four ways to check callers."""

from typing import NamedTuple, cast

from aws_cdk import Duration, Stack
from aws_cdk import aws_apigatewayv2 as gateway
from aws_cdk import aws_apigatewayv2_authorizers as authorizers
from aws_cdk import aws_iam as iam
from aws_cdk import aws_secretsmanager as secretsmanager
from constructs import Construct

from agent_tools.transport.keys import SECRET_VARIABLE
from agent_tools_cdk.functions import Functions
from agent_tools_cdk.settings import Settings, SettingsError
from agent_tools_cdk.waivers import waive

_VERDICT_CACHE = Duration.seconds(60)


class Auth(NamedTuple):
    authorizer: gateway.IHttpRouteAuthorizer | None
    secret: secretsmanager.ISecret | None = None


def create_auth(scope: Construct, settings: Settings, functions: Functions) -> Auth:
    match settings.auth:
        case "key":
            secret = _keys_secret(scope, settings)
            return Auth(_key_authorizer(secret, functions), secret)
        case "iam":
            return Auth(authorizers.HttpIamAuthorizer())
        case "jwt":
            assert settings.jwt_issuer
            return Auth(
                authorizers.HttpJwtAuthorizer(
                    "Jwt", settings.jwt_issuer, jwt_audience=settings.jwt_audiences
                )
            )
        case "none":
            return Auth(None)


def _keys_secret(scope: Construct, settings: Settings) -> secretsmanager.ISecret:
    if own_arn := settings.keys_secret_arn:
        return secretsmanager.Secret.from_secret_complete_arn(scope, "OwnKeys", own_arn)
    return _generated_secret(scope, settings)


def refuse_generated_secret(scope: Construct, settings: Settings) -> None:
    """Stops `keys_secret_arn` from naming the secret that this very construct generated.

    The setting takes the generated secret out of the stack. Whether CloudFormation then deletes
    it depends on the previous deploy, of which a synth knows nothing.
    """
    if not settings.keys_secret_arn:
        return
    # CloudFormation names a secret after its logical id, which only a declared secret has.
    secret, stack = _generated_secret(scope, settings), Stack.of(scope)
    logical_id = stack.get_logical_id(cast(secretsmanager.CfnSecret, secret.node.default_child))
    scope.node.try_remove_child(secret.node.id)
    if f"{logical_id}-" in settings.keys_secret_arn:
        raise SettingsError(
            "keys_secret_arn names a secret that Agent Tools generated. The setting takes that "
            "secret out of the stack, which may delete it. Copy the keys to a secret of your own "
            'instead, as docs/deploy.md shows under "Your own secret".'
        )


def _generated_secret(scope: Construct, settings: Settings) -> secretsmanager.Secret:
    # Never change its id or its generator: the next deploy would wipe every user's keys.
    secret = secretsmanager.Secret(
        scope,
        "Keys",
        description="The keys to Agent Tools: a JSON object of name to key",
        generate_secret_string=secretsmanager.SecretStringGenerator(
            secret_string_template="{}",
            generate_string_key="default",
            password_length=40,
            exclude_punctuation=True,
        ),
        removal_policy=settings.removal_policy,
    )
    waive(
        secret, "SMG4", "Clients hold copies of the keys: rotating on a timer would cut them off."
    )
    return secret


def _key_authorizer(
    secret: secretsmanager.ISecret, functions: Functions
) -> authorizers.HttpLambdaAuthorizer:
    function = functions.add("authorizer", {SECRET_VARIABLE: secret.secret_arn})
    function.add_to_role_policy(
        iam.PolicyStatement(
            actions=["secretsmanager:GetSecretValue"], resources=[secret.secret_arn]
        )
    )
    return authorizers.HttpLambdaAuthorizer(
        "Key",
        function,
        identity_source=["$request.header.Authorization"],
        response_types=[authorizers.HttpLambdaResponseType.SIMPLE],
        results_cache_ttl=_VERDICT_CACHE,
    )
