"""The exchange with an OpenID Connect provider. Imported only when one is set, as it needs the sso extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest, HttpResponse


class ProviderError(Exception):
    pass


@contextmanager
def _provider() -> Iterator[tuple[Any, str]]:
    issuer = settings.OIDC_ISSUER.rstrip("/")
    client = OAuth().register(
        "sso",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid profile email", "code_challenge_method": "S256", "default_timeout": 10},
    )
    try:
        metadata = client.load_server_metadata()
        stated = str(metadata.get("issuer"))
        if stated.rstrip("/") != issuer:
            raise ProviderError(f"the provider calls itself {stated}, which is not ADVISOR_OIDC_ISSUER")
        offered = metadata.get("token_endpoint_auth_methods_supported") or ()
        if "client_secret_post" in offered and "client_secret_basic" not in offered:
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
        yield client, stated
    except (AuthlibBaseError, OSError, ValueError, RuntimeError) as error:  # OSError covers the network
        raise ProviderError(str(error)) from error


def send_to_provider(request: HttpRequest, callback: str) -> HttpResponse:
    with _provider() as (client, _):
        return client.authorize_redirect(request, callback)


def verified_claims(request: HttpRequest) -> dict[str, Any]:
    """The ID token's claims, once its signature, issuer, audience, nonce and age have been checked."""
    with _provider() as (client, issuer):
        expected = {
            "iss": {"essential": True, "values": [issuer]},
            "aud": {"essential": True, "values": [settings.OIDC_CLIENT_ID]},
            "sub": {"essential": True},
        }
        token = client.authorize_access_token(request, claims_options=expected)
    if not (token.get("id_token") and token.get("userinfo")):
        raise ProviderError("the provider sent no ID token")
    return dict(token["userinfo"])
