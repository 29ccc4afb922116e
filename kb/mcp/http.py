"""Serves Streamable HTTP at /mcp and the older SSE at /sse, behind one guard."""

import hmac
import ipaddress
import os
import socket
from collections.abc import Callable
from typing import NoReturn

import uvicorn
from mcp.server.sse import SseServerTransport
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from kb.base.errors import KbError
from kb.mcp.server import Handlers

TOKEN_VARIABLE = "KB_MCP_TOKEN"
_SHORTEST_TOKEN = 16
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


def serve(handlers: Handlers, host: str, port: int, announce: Callable[[str], None]) -> NoReturn:
    """`announce` is told the origin, once the port is open."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    listener, is_local = _listen(host, port, token)
    name = f"[{host}]" if ":" in host else host
    names = (*_LOOPBACK, name)
    settings = TransportSecuritySettings(
        allowed_hosts=[form for one in names for form in (one, f"{one}:*")],
        allowed_origins=[f"http://{one}:{listener.getsockname()[1]}" for one in names],
        # Other machines may know this one by any name. There, it is the token that keeps a web page out.
        validate_host=is_local,
    )
    config = uvicorn.Config(
        _Guard(_application(handlers, settings), settings, token), log_level="warning", timeout_graceful_shutdown=1
    )
    # uvicorn raises the signal again when it has shut down.
    handlers.take_over_the_process()
    announce(f"http://{name}:{listener.getsockname()[1]}")
    uvicorn.Server(config).run([listener])
    handlers.end_the_process()


def _listen(host: str, port: int, token: str) -> tuple[socket.socket, bool]:
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        is_local = ipaddress.ip_address(address[0]).is_loopback
        if (token or not is_local) and len(token) < _SHORTEST_TOKEN:
            cause = (
                f"{TOKEN_VARIABLE} is too short."
                if token
                else f"Other machines could reach {host}, so it needs a token."
            )
            raise KbError(
                cause,
                f"Set {TOKEN_VARIABLE} to {_SHORTEST_TOKEN} random characters or more: `openssl rand -hex 32`.",
            )
        return socket.create_server((str(address[0]), port), family=family), is_local
    except (OSError, UnicodeError) as error:
        raise KbError(
            f"kb cannot listen on {host}, port {port}: {error}", "Choose another --host or --port."
        ) from error


def _application(handlers: Handlers, settings: TransportSecuritySettings) -> ASGIApp:
    server, sse = handlers.server, SseServerTransport("/messages/", settings)

    async def stream(request: Request) -> Response:
        async with sse.connect_sse(request.scope, request.receive, request._send) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
        return Response()

    application = server.streamable_http_app(transport_security=settings)
    application.router.routes += [Route("/sse", stream), Mount("/messages/", sse.handle_post_message)]
    return application


class _Guard:
    """Before every route, so that none can be added without it."""

    def __init__(self, inner: ASGIApp, settings: TransportSecuritySettings, token: str) -> None:
        self._inner, self._security, self._token = inner, TransportSecurityMiddleware(settings), token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._inner)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refusal := await self._security.validate_request(request):
            return refusal
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if not self._token or (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode())
        ):
            return None
        return Response("A bearer token is needed.", 401, {"WWW-Authenticate": "Bearer"})
