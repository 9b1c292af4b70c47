"""Who may ask, and what the browser may do with the answer."""

from __future__ import annotations

import hashlib
import re
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",  # a name or a face may be corrected or erased at any time
}
HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._key = _digest(token) if token else None
        # Cookies are shared among a host's ports, so each token has its own.
        self._cookie = f"newsface-{_digest(self._key or '')[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self._intercept(Request(scope)) or self._app
        return await answer(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if not self._key and not (
            (name := HOST.fullmatch(host)) and is_loopback(name[1] or name[2])
        ):
            return _refusal(
                request, 403, "Open this archive as localhost, or serve it with --token."
            )
        if _from_another_site(request, host):
            return _refusal(request, 403, "Other sites may not use this archive.")
        if not self._key:
            return None
        if (offered := request.query_params.get("token")) and self._fits(_digest(offered)):
            return self._admit(request, self._key)
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._fits(_digest(bearer)) or self._fits(request.cookies.get(self._cookie, "")):
            return None
        return _refusal(
            request,
            401,
            "This archive needs its token. Open the link that `newsface serve` printed.",
        )

    def _fits(self, key: str) -> bool:
        return compare_digest(key.encode(), (self._key or "").encode())

    def _admit(self, request: Request, key: str) -> Response:
        """Swap the token in the address for a cookie, so that links can be shared without it."""
        rest = urlencode(
            [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        )
        path = "/" + quote(request.scope["path"].lstrip("/"))
        response = RedirectResponse(f"{path}?{rest}" if rest else path)
        secure = request.scope["scheme"] == "https"
        response.set_cookie(self._cookie, key, httponly=True, samesite="lax", secure=secure)
        return response


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _from_another_site(request: Request, host: str) -> bool:
    """Another site may link to a page, and no more."""
    origin = request.headers.get("origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return True
    foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and _is_api(request)


def _is_api(request: Request) -> bool:
    return request.scope["path"].startswith("/api/")


def _refusal(request: Request, status: int, message: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    if _is_api(request):
        return JSONResponse({"detail": message}, status, headers)
    return PlainTextResponse(message, status, headers)
