"""Publishes over REST with Python's standard library, and retries without sending twice:

    HOOKJET_KEY=... python3 examples/producer.py WORKSPACE
"""

import http.client
import json
import os
import random
import sys
import time
import urllib.error
import urllib.request
import uuid

TIMEOUT_SECONDS = 15
# Keep this inside HOOKJET_IDEMPOTENCY_WINDOW, for which Hookjet remembers an id.
RETRY_FOR_SECONDS = 60


class NotPublished(Exception):
    """It is safe to send the event again later, under `event_id`."""

    def __init__(self, event_id: str, cause: str) -> None:
        super().__init__(f"Event {event_id} was not confirmed: {cause}")
        self.event_id = event_id


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would follow a redirect with the key, and without the event."""

    def redirect_request(self, *_: object) -> None:
        return None


def publish(url: str, key: str, event: dict) -> dict:
    """Returns the receipt, once the event is stored."""
    # Every try has the same id, so Hookjet knows a repeat of one whose answer was lost.
    event_id = event.get("id") or str(uuid.uuid4())
    request = urllib.request.Request(
        f"{url.rstrip('/')}/v1/events",
        data=json.dumps({**event, "id": event_id}).encode(),
        headers={"Authorization": f"Bearer {key.strip()}", "Content-Type": "application/json"},
    )
    opener = urllib.request.build_opener(NoRedirects)
    deadline = time.monotonic() + RETRY_FOR_SECONDS
    backoff = 0.1
    while True:
        asked = 0
        try:
            with opener.open(request, timeout=TIMEOUT_SECONDS) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as refusal:
            with refusal:
                cause = f"status {refusal.code}"
                if refusal.code not in (408, 429) and refusal.code < 500:
                    problem = refusal.read().decode(errors="replace")
                    raise NotPublished(event_id, f"{cause} {problem}") from None
                retry_after = refusal.headers.get("Retry-After", "")
                asked = int(retry_after) if retry_after.isdecimal() else 0
        except (OSError, http.client.HTTPException) as error:
            cause = str(error)

        # Jitter comes on top, so that producers told the same wait do not all return at once.
        delay = asked + random.uniform(backoff / 2, backoff)
        if time.monotonic() + delay > deadline:
            raise NotPublished(event_id, cause)
        time.sleep(delay)
        backoff = min(backoff * 2, 5)


def main() -> None:
    url = os.environ.get("HOOKJET_URL", "http://127.0.0.1:8470")
    key = os.environ.get("HOOKJET_KEY") or sys.exit("HOOKJET_KEY must be set")
    workspace = sys.argv[1] if len(sys.argv) > 1 else "demo"
    event = {"workspace": workspace, "type": "invoice.paid", "data": {"invoice": "python-1"}}
    try:
        print(json.dumps(publish(url, key, event)))
    except NotPublished as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
