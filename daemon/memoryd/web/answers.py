"""What all routes share: reading a request's token, and refusing in the shape that OpenAI's clients show."""

import msgspec
from aiohttp import web

JSON = "application/json"


def bearer(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def refusal(status: int, code: str, message: str) -> web.Response:
    printable = message.encode(errors="backslashreplace").decode()
    error = {"message": f"memoryd: {printable}", "type": "memoryd_error", "param": None, "code": code}
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return web.Response(status=status, body=msgspec.json.encode({"error": error}), content_type=JSON, headers=headers)
