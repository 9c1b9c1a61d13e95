"""Packages as MCP resources, and the notices that their versions changed."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated
from mcp.shared.exceptions import MCPError

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, InvalidInput, NotFound
from godocent.library import Library
from godocent.mcp.roots import ASK_FOR_ROOTS, Roots, client_of
from godocent.render import links, pages
from godocent.workers import Workers

T = TypeVar("T")
Context = ServerRequestContext[Any]

PREFIX = f"{links.PREFIX}doc/"
MARKDOWN = "text/markdown"
POLL_SECONDS = 2.0  # Cheap: the proxy is asked only when its version list has expired.
MAX_SUBSCRIPTIONS = 200


class _Versions(NamedTuple):
    """What a subscriber was last told of. None is not known."""

    shown: object = None
    latest: str | None = None


class Resources:
    def __init__(self, library: Library, workers: Workers, roots: Roots | None = None) -> None:
        self._roots = roots or Roots(library)
        self._library = library
        self._workers = workers
        self._subscribed: dict[tuple[str, str], asyncio.Task[None]] = {}  # By client and URI.

    async def describe(self, _: Context, __: object) -> types.ListResourcesResult:
        folders = await self._roots.offered(_, None) or []
        project = await self._ask(lambda _: self._roots.project(folders))
        direct = [path for path, each in project.requirements.items() if each.direct]
        return types.ListResourcesResult(
            resources=[
                types.Resource(uri=PREFIX + path, name=path, mime_type=MARKDOWN)
                for path in (*(main.path for main in project.mains), *direct)
            ]
        )

    async def templates(self, _: Context, __: object) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=PREFIX + "{+target}",
            name="Go package",
            description="The documentation of an import path, at the pinned version or @version.",
            mime_type=MARKDOWN,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read(
        self, _: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        folders = await self._roots.offered(_, params)
        if folders is None:
            return ASK_FOR_ROOTS

        def page(budget: Budget) -> str:
            project = self._roots.project(folders)
            doc = self._library.reference.doc(project, _target(params.uri), budget)
            return pages.doc_page(doc, self._library.settings.pkgsite_url).markdown

        text = await self._ask(page)
        content = types.TextResourceContents(uri=params.uri, mime_type=MARKDOWN, text=text)
        return types.ReadResourceResult(contents=[content])

    async def listen(
        self, context: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        uris = set(params.notifications.resource_subscriptions or ())
        if len(uris) > MAX_SUBSCRIPTIONS:
            cause = InvalidInput(f"at most {MAX_SUBSCRIPTIONS} resources can be followed")
            raise MCPError(types.INVALID_PARAMS, str(cause))
        bus = InMemorySubscriptionBus()
        tasks = []
        try:
            for uri in uris:
                tasks.append(
                    await self._follow(context, uri, partial(bus.publish, ResourceUpdated(uri)))
                )
            return await ListenHandler(bus)(context, params)
        finally:
            for task in tasks:
                task.cancel()

    async def subscribe(
        self, context: Context, params: types.SubscribeRequestParams
    ) -> types.EmptyResult:
        """For clients from before `subscriptions/listen`."""
        tell = partial(context.session.send_resource_updated, params.uri)
        task = await self._follow(context, params.uri, tell)
        self._drop(key := (client_of(context), params.uri))
        self._subscribed[key] = task
        if len(self._subscribed) > MAX_SUBSCRIPTIONS:  # An HTTP client can leave without a word.
            self._drop(next(iter(self._subscribed)))
        return types.EmptyResult()

    async def unsubscribe(
        self, context: Context, params: types.UnsubscribeRequestParams
    ) -> types.EmptyResult:
        self._drop((client_of(context), params.uri))
        return types.EmptyResult()

    def _drop(self, key: tuple[str, str]) -> None:
        if task := self._subscribed.pop(key, None):
            task.cancel()

    async def _follow(
        self, context: Context, uri: str, tell: Callable[[], Awaitable[None]]
    ) -> asyncio.Task[None]:
        versions = partial(self._versions, await self._roots.offered(context, None) or [], uri)

        async def poll(known: _Versions) -> None:
            while True:
                await asyncio.sleep(POLL_SECONDS)
                now = await self._ask(partial(versions, known))
                if any(old not in (None, new) for old, new in zip(known, now, strict=True)):
                    await tell()
                known = now

        return asyncio.create_task(poll(await self._ask(partial(versions, _Versions()))))

    def _versions(
        self, folders: list[str], uri: str, known: _Versions, budget: Budget
    ) -> _Versions:
        """An outage is no change, so it keeps what was known."""
        reference, target = self._library.reference, _target(uri)
        try:
            origin, latest = reference.standing(self._roots.project(folders), target, budget)
        except NotFound:
            return known._replace(shown="nothing")
        except GodocentError:
            return known
        shown = origin.module, origin.version, origin.replacement, origin.pinned
        return _Versions(shown, latest or known.latest)

    async def _ask(self, work: Callable[[Budget], T]) -> T:
        try:
            return await self._workers.run(work, Budget(self._library.patience))
        except GodocentError as error:
            is_callers = isinstance(error, NotFound | InvalidInput)
            code = types.INVALID_PARAMS if is_callers else types.INTERNAL_ERROR
            raise MCPError(code, str(error)) from None


def _target(uri: str) -> str:
    if not uri.startswith(PREFIX):
        raise InvalidInput(f"{uri!r} is not a resource", f"Use {PREFIX} and an import path.")
    return "/".join(links.parse(uri)[1])
