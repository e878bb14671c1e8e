"""Plain HTTP requests to a test's own daemon, with nothing added or tidied on the way."""

import http.client
import json
from contextlib import closing
from urllib.parse import urlsplit

from tests.harness import PATIENCE, Failure


def fetch(url, token=None, body=None, *, method=None, headers=()):
    """The response, with its `body` read."""
    parts = urlsplit(url)
    sent = {**({"Authorization": f"Bearer {token}"} if token else {}), **dict(headers)}
    body = json.dumps(body).encode() if isinstance(body, dict) else body
    with closing(http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)) as link:
        link.request(method or ("GET" if body is None else "POST"), url.split(parts.netloc, 1)[1], body, sent)
        response = link.getresponse()
        response.body = response.read()
    return response


def call(url, token, method, /, **params):
    answer = json.loads(fetch(url, token, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).body)
    if "error" in answer:
        raise Failure(answer["error"])
    return answer["result"]


def status(url, token=None):
    """None if nothing listens."""
    try:
        return fetch(url, token).status
    except ConnectionError:
        return None
