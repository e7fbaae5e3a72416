"""Pulls a subscription's messages, prints them, and acknowledges them.

SQUIRREL_URL=http://127.0.0.1:7420 SQUIRREL_TOKEN=... python3 consumer.py SUBSCRIPTION
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request
from typing import Any


def call(action: str, body: dict[str, Any]) -> Any:
    """Tries again while the node is away or busy."""
    request = urllib.request.Request(
        f"{os.environ['SQUIRREL_URL']}/v1/subscriptions/{sys.argv[1]}/{action}",
        data=json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['SQUIRREL_TOKEN']}",
            "Content-Type": "application/json",
        },
    )
    while True:
        try:
            with urllib.request.urlopen(request, timeout=30) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as refusal:
            if refusal.code < 500 and refusal.code != 429:
                sys.exit(refusal.read().decode())
            print(refusal, file=sys.stderr)
        except OSError as failure:
            print(failure, file=sys.stderr)
        time.sleep(1)


def handle(message: dict[str, Any]) -> None:
    """A message can come twice, so real work remembers the ids that it has handled."""
    print(message["topic"], json.dumps(json.loads(message["body"])), flush=True)


while True:
    for delivery in call("pull", {"max": 10, "wait": "20s"})["deliveries"]:
        receipts = [delivery["receipt"]]
        try:
            handle(delivery["message"])
        except (KeyError, ValueError) as error:
            call("nack", {"receipts": receipts, "error": repr(error)})
        else:
            call("ack", {"receipts": receipts})
