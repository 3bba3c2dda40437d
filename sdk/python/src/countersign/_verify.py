import base64
import functools
import hmac
import json
import time
import urllib.request
from collections.abc import Callable, Mapping
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Any

from ._http import LOOPBACK, gate_url
from ._io import require_finished
from ._json import digest
from .errors import VerificationError

if TYPE_CHECKING:
    from jwt import PyJWKClient

_WEBHOOK_TOLERANCE_SECONDS = 300
_PERMIT_TOLERANCE_SECONDS = 5


def verify_webhook(body: bytes | str, headers: Mapping[str, str], secret: str | None) -> dict[str, Any]:
    """Checks a message's signature and age, as Standard Webhooks says. `body` must be the bytes as they arrived.

    The message's `id` is the same on every retry, and is what to deduplicate by.
    """
    plain = {name.lower(): value for name, value in headers.items()}
    content = body.encode() if isinstance(body, str) else body
    try:
        key = base64.b64decode((secret or "").strip().removeprefix("whsec_") + "==")
        if not key:
            raise VerificationError("The endpoint's secret is missing.")
        message_id, timestamp = plain["webhook-id"], plain["webhook-timestamp"]
        if abs(int(time.time()) - int(timestamp)) > _WEBHOOK_TOLERANCE_SECONDS:
            raise ValueError("its time is more than five minutes from now")
        expected = b"v1," + base64.b64encode(
            hmac.digest(key, f"{message_id}.{timestamp}.".encode() + content, "sha256")
        )
        if not any(hmac.compare_digest(expected, given) for given in plain["webhook-signature"].encode().split()):
            raise ValueError("no signature matches")
        return {**json.loads(content), "id": message_id}
    except KeyError as header:
        raise VerificationError(f"This webhook is not genuine: it has no {header} header") from None
    except ValueError as cause:
        raise VerificationError(f"This webhook is not genuine: {cause}") from cause


def verify_permit(
    permit: str | None,
    *,
    workspace_id: str,
    audience: str,
    arguments: Mapping[str, Any],
    use_once: Callable[[str, datetime], bool],
    url: str | None = None,
) -> dict[str, Any]:
    """For a target service: checks that the gate has just approved exactly this request, and that it is the first use.

    It needs the `permits` extra, and blocks while it fetches the gate's keys. It returns the permit's claims.

    Args:
        workspace_id: One gate signs for all its workspaces, and any of them can name an audience as yours does.
        audience: The operation's `audience`, or its name if it has none.
        arguments: What the service is being asked to do. It must be exactly `action.arguments`.
        use_once: Records a permit's id atomically, until the given time. Returns False if it was there already.
        url: The gate's public address. Default: COUNTERSIGN_URL.
    """
    import jwt

    issuer = gate_url(url)
    try:
        if jwt.get_unverified_header(permit or "").get("typ") != "countersign-permit+jwt":
            raise jwt.InvalidTokenError("it is another kind of token")
        claims = jwt.decode(
            permit or "",
            _keys(issuer).get_signing_key_from_jwt(permit or ""),
            algorithms=["EdDSA"],
            issuer=issuer,
            audience=audience,
            leeway=_PERMIT_TOLERANCE_SECONDS,
            options={"require": ["exp", "jti", "aud", "workspaceId", "argumentsHash"]},
        )
        arguments_hash = digest(arguments)
    except (jwt.PyJWTError, TypeError) as cause:
        raise VerificationError(f"This permit is not valid: {cause}") from cause
    if claims["workspaceId"] != workspace_id:
        raise VerificationError("This permit is from another workspace.")
    if claims["argumentsHash"] != arguments_hash:
        raise VerificationError("This permit is for other arguments.")
    expires_at = datetime.fromtimestamp(claims["exp"] + _PERMIT_TOLERANCE_SECONDS, timezone.utc)
    if not require_finished(use_once(claims["jti"], expires_at)):
        raise VerificationError("This permit has been used.")
    return claims


@functools.cache
def _keys(issuer: str) -> "PyJWKClient":
    from jwt import PyJWKClient, PyJWKClientConnectionError

    class WithoutProxy(PyJWKClient):
        """A proxy named in the environment cannot reach this machine's gate, and could answer with keys of its own."""

        def fetch_data(self) -> Any:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            try:
                with opener.open(self.uri, timeout=self.timeout) as response:
                    keys = json.load(response)
            except OSError as cause:
                raise PyJWKClientConnectionError(f"the gate's keys could not be fetched: {cause}") from cause
            if self.jwk_set_cache:
                self.jwk_set_cache.put(keys)
            return keys

    client = WithoutProxy if LOOPBACK.fullmatch(issuer) else PyJWKClient
    return client(f"{issuer}/.well-known/jwks.json")
