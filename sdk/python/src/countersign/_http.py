import json
import os
import random
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx

from ._io import Io
from ._json import encode
from .errors import CountersignError, RefusedError, UnreachableError

# Short enough for the proxies that close a quiet connection after 30 s.
WAIT_SECONDS = 25
WAIT = f"?wait={WAIT_SECONDS}"
_TIMEOUT = httpx.Timeout(120, connect=10)
_LONGEST_RETRY_AFTER_SECONDS = 60
LOOPBACK = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1])(:\d+)?")


@dataclass(frozen=True)
class Connection:
    url: str
    key: str = field(repr=False)
    retries: int
    httpx_options: Mapping[str, Any] = field(repr=False)
    io: Io


@dataclass(frozen=True)
class _Attempt:
    reply: Any = None
    error: RefusedError | UnreachableError | None = None
    retry_after_seconds: int = 0


async def send(
    connection: Connection,
    path: str,
    body: object = None,
    *,
    idempotency_key: str | None = None,
    on_lost_reply: Callable[[], object] | None = None,
    if_cancelled: Callable[[Any], Awaitable[object]] | None = None,
) -> Any:
    """Every route that the client calls is safe to repeat, so what may pass is retried with the same bytes and key.

    With a body it is a POST. `on_lost_reply` hears of an attempt that may have reached the gate although no answer
    came. With `if_cancelled`, an attempt outlives the task's cancellation, and that is given its reply or None.
    """
    content = None if body is None else encode(body)
    headers = {"authorization": f"Bearer {connection.key}", "content-type": "application/json"}
    if idempotency_key is not None:
        if not re.fullmatch(r"[!-~]([ -~]*[!-~])?", idempotency_key):
            raise CountersignError("invalid_options", "An idempotency key must be printable ASCII, and not empty.")
        headers["idempotency-key"] = idempotency_key

    tries = 0
    while True:
        work = _attempt(connection, path, headers, content)
        attempt = await (connection.io.finish(work, lambda late: if_cancelled(late.reply)) if if_cancelled else work)
        if attempt.error is None:
            return attempt.reply
        status = attempt.error.status if isinstance(attempt.error, RefusedError) else 500
        if status == 500 and on_lost_reply:
            on_lost_reply()
        if (status < 500 and status != 429) or tries >= connection.retries:
            raise attempt.error
        await back_off(connection, tries, min(attempt.retry_after_seconds, _LONGEST_RETRY_AFTER_SECONDS))
        tries += 1


async def back_off(connection: Connection, tries: int, at_least_seconds: float = 0) -> None:
    """From a quarter of a second to five, with jitter, so that agents do not all come back at once."""
    pause = min(0.25 * 2 ** min(tries, 5), 5) * random.uniform(0.75, 1.25)
    await connection.io.sleep(max(pause, at_least_seconds))


async def _attempt(connection: Connection, path: str, headers: dict[str, str], content: bytes | None) -> _Attempt:
    try:
        response = await connection.io.request(
            # A proxy named in the environment cannot reach this machine's gate, and would be shown the key.
            {"trust_env": not LOOPBACK.fullmatch(connection.url), **connection.httpx_options},
            method="GET" if content is None else "POST",
            url=f"{connection.url}/api/v1{path}",
            headers=headers,
            content=content,
            timeout=_TIMEOUT,
            follow_redirects=False,
        )
        # Anything but a problem comes from something in between, which may or may not have passed the request on.
        if "problem+json" not in response.headers.get("content-type", ""):
            return _Attempt(reply=json.loads(response.raise_for_status().content))
        retry_after = response.headers.get("retry-after", "")
        return _Attempt(None, RefusedError(response.json()), int(retry_after) if retry_after.isdecimal() else 0)
    except (httpx.HTTPError, OSError, ValueError, KeyError) as cause:
        error = UnreachableError(connection.url)
        error.__cause__ = cause
        return _Attempt(error=error)


def proposal_path(proposal_id: str, rest: str = "") -> str:
    return f"/proposals/{quote(proposal_id, safe='')}{rest}"


def gate_url(given: str | None) -> str:
    url = (given or os.environ.get("COUNTERSIGN_URL") or "http://localhost:3000").strip()
    # A link into the gate names it too. Any other path is another program's, which must not be sent the key.
    if re.match(r"https?://[^/]+(/*$|/(api|w)(/|$))", url):
        try:
            parsed = httpx.URL(url)
            return f"{parsed.scheme}://{parsed.netloc.decode()}"
        except httpx.InvalidURL:
            pass
    message = f'The gate\'s address must be like http://localhost:3000, with no path, not "{url}".'
    raise CountersignError("invalid_options", message)


def agent_key(given: str | None) -> str:
    key = (os.environ.get("COUNTERSIGN_KEY", "") if given is None else given).strip()
    if not re.fullmatch(r"[!-~]+", key):
        raise CountersignError("invalid_options", "Set COUNTERSIGN_KEY to the agent's key, or pass it as `key`.")
    return key
