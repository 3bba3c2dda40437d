import asyncio
import os
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from countersign import VerificationError, current_permit, verify_permit, verify_webhook


def test_a_permit_is_accepted_once_and_only_for_its_own_request(open_stage, monkeypatch):
    stage, used = open_stage(reviews=["approve"]), set()
    permit = stage.gate.guard("deploy", on_pending=stage.review)(lambda service: current_permit().permit)("web")
    expected = {
        "url": stage.url,
        "workspace_id": stage.settings["workspaceId"],
        "audience": "deploy",
        "arguments": {"service": "web"},
        "use_once": lambda permit_id, _: permit_id not in used and not used.add(permit_id),
    }
    claims = jwt.decode(permit, options={"verify_signature": False})
    forged = jwt.encode(claims, Ed25519PrivateKey.generate(), "EdDSA", jwt.get_unverified_header(permit))
    # The keys of a gate on this machine are not asked of a proxy, which this stands in for.
    monkeypatch.setenv("http_proxy", os.environ["STAGES_URL"])
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setattr("urllib.request._opener", None)

    for wrong in ({"workspace_id": "other"}, {"audience": "billing"}, {"audience": None}, {"arguments": {}}):
        with pytest.raises(VerificationError):
            verify_permit(permit, **expected | wrong)
    for wrong, why in ((forged, "Signature"), (None, "not valid")):
        with pytest.raises(VerificationError, match=why):
            verify_permit(wrong, **expected)
    with pytest.raises(TypeError, match="coroutine"):
        verify_permit(permit, **expected | {"use_once": lambda *_: asyncio.sleep(0, False)})
    assert verify_permit(permit, **expected)["operation"] == "deploy"
    with pytest.raises(VerificationError, match="has been used"):
        verify_permit(permit, **expected)


def test_the_gates_webhook_is_accepted_and_no_altered_or_old_one(open_stage, monkeypatch):
    stage = open_stage(webhooks=True)
    proposal = stage.gate.propose("deploy", {"service": "wéb"})
    while not (messages := stage.observe()["webhooks"]):
        time.sleep(0.1)
    body, headers, secret = messages[0]["body"], messages[0]["headers"], stage.settings["webhookSecret"]
    rotating = {name.title(): value for name, value in headers.items()}
    rotating["Webhook-Signature"] = f"v1,b2xk {headers['webhook-signature']}"

    message = verify_webhook(body.encode(), rotating, secret)

    assert (message["id"], message["data"]["id"]) == (headers["webhook-id"], proposal["id"])
    for wrong in (
        (body.replace("pending", "approved"), headers, secret),
        (body, headers | {"webhook-id": "another"}, secret),
        (body, {}, secret),
        (body, headers, "whsec_b3RoZXI="),
        (body, headers, None),
    ):
        with pytest.raises(VerificationError):
            verify_webhook(*wrong)
    monkeypatch.setattr(time, "time", lambda: int(headers["webhook-timestamp"]) + 301)
    with pytest.raises(VerificationError, match="five minutes"):
        verify_webhook(body, headers, secret)
