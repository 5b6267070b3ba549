"""Blends each generated request with one that the server accepts, and keeps it away from other hosts.

openapi.spec.ts hands out the accepted requests, and is told each outcome.
"""

import json
import os
import random
from collections import Counter
from typing import Any
from urllib.parse import urlsplit

import requests
import schemathesis
from schemathesis import Case, HookContext, Response

TEST = os.environ["TEST_URL"]
VENDOR = os.environ["VENDOR_URL"]
chance = random.Random(os.environ["SEED"]).random
test = requests.Session()
calls: Counter[str] = Counter()
for media_type in ["application/zip", "audio/wav"]:
    schemathesis.serializer.alias(media_type, "application/octet-stream")


def blend(generated: Any, accepted: Any, share: float) -> Any:
    """`accepted`, with about `share` of its values taken from `generated`."""
    if isinstance(generated, dict) and isinstance(accepted, dict):
        extra = {key: value for key, value in generated.items() if chance() < share}
        return extra | {
            key: blend(generated[key], value, share) if key in generated else value
            for key, value in accepted.items()
        }
    if isinstance(generated, list) and isinstance(accepted, list) and generated:
        return [blend(item, accepted[0], share) for item in generated] if share else accepted
    return generated if chance() < share else accepted


def damaged(file: dict[str, Any], share: float) -> bytes:
    """A Node Buffer's bytes, perhaps with some changed or its end cut off."""
    content = bytearray(file["data"])
    while chance() < share * 0.7:
        content[int(chance() * len(content))] = int(chance() * 256)
    return bytes(content[: int(chance() * len(content))] if chance() < share / 3 else content)


def pin_vendor(request: requests.PreparedRequest) -> None:
    """The server calls a vendor's `baseUrl`, or its preset's address if there is none.

    This works on the bytes that are sent. It also replaces whatever is no object, since the server
    would read a list as the fields in order.
    """
    if request.method != "PUT" or "/vendors/" not in urlsplit(request.url).path:
        return
    try:
        draft = json.loads(request.body or "")
    except ValueError:
        draft = None
    pinned = (draft if isinstance(draft, dict) else {}) | {"baseUrl": VENDOR}
    request.prepare_body(json.dumps(pinned), None)


@schemathesis.hook
def before_call(context: HookContext, case: Case, kwargs: dict[str, Any]) -> None:
    operation = case.operation.label
    reply = test.post(TEST, json={"operation": operation})
    reply.raise_for_status()
    sample = reply.json()
    # The first is the sample itself. Others stray a little, or far, or keep only its ids.
    share = [0, 0.3, 1, 0.6][calls[operation] and 1 + calls[operation] % 3]
    calls[operation] += 1

    case.path_parameters = blend(case.path_parameters or {}, sample["path"], share / 6)
    case.query = blend(case.query or {}, sample.get("query", {}), share)
    if "form" in sample:
        fields = blend(case.body, sample["json"], share)
        files = {name: damaged(file, share) for name, file in sample["form"]["files"].items()}
        kwargs["files"] = {sample["form"]["jsonPart"]: json.dumps(fields, default=str)} | files
        kwargs["data"] = {}
    elif "json" in sample:
        case.body = blend(case.body, sample["json"], share)
        case.media_type = "application/json"
    elif "bytes" in sample and chance() > share / 4:
        kwargs["data"] = damaged(sample["bytes"], share)
    if operation.endswith("/events"):
        # Mostly from the start: with no news, a stream stays open for a minute.
        case.query["after"] = blend(case.query.get("after", 0), 0, share / 6)

    def finish(request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {sample['token']}"
        pin_vendor(request)
        return request

    kwargs["auth"] = finish


@schemathesis.hook
def after_call(context: HookContext, case: Case, response: Response) -> None:
    request = response.request
    outcome = {
        "operation": case.operation.label,
        "status": response.status_code,
        "request": f"{request.method} {request.path_url} {request.body!r}"[:1000],
    }
    test.post(TEST, json=outcome).raise_for_status()
