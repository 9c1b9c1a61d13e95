"""The tools that search, open and list guides: three for every source, and three for a preset."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from godocent.base.errors import NotFound
from godocent.base.model.guides import MAX_RESULTS, USUAL_RESULTS, UnknownPage
from godocent.base.model.presets import Preset, presets_on
from godocent.library import Library
from godocent.mcp.tool import Answer, Arguments, Call, Tool
from godocent.render import guide_presets, guides
from godocent.render.escape import code_span

MAX_PRESET_RESULTS = 20
_SOURCE = (
    "A module path (add @version for another than the pinned one), or a name from list_guides."
)


class SearchArguments(Arguments, kw_only=True):
    query: Annotated[str, Meta(description="A few words, a question or an identifier.")]
    source: Annotated[str | None, Meta(description=f"{_SOURCE} Default: all of them.")] = None
    limit: Annotated[int, Meta(ge=1, le=MAX_RESULTS)] = USUAL_RESULTS


class GetArguments(Arguments, kw_only=True):
    source: Annotated[str, Meta(description=_SOURCE)]
    slug: Annotated[str, Meta(description='A slug such as "README", a docs path or a site URL.')]
    heading: Annotated[
        str | None, Meta(description="A heading's text or anchor, for that section only.")
    ] = None


class ListArguments(Arguments, kw_only=True):
    source: Annotated[str | None, Meta(description="Leave out to list the sources.")] = None
    section: Annotated[str | None, Meta(description="Only pages below this folder.")] = None


def _search(call: Call, args: SearchArguments) -> object:
    service = call.library.guides
    found = service.search(call.project, args.query, call.budget, args.source, args.limit)
    return Answer(lambda: guides.search_result(found), lambda s: guides.show_search(s, found))


def _get(call: Call, args: GetArguments) -> object:
    service = call.library.guides
    found = service.get(call.project, args.source, args.slug, call.budget, args.heading)
    return Answer(lambda: guides.guide_result(found), lambda s: guides.show_guide(s, found))


def _list(call: Call, args: ListArguments) -> object:
    service = call.library.guides
    return guides.list_result(service.listing(call.project, call.budget, args.source, args.section))


TOOLS: list[Tool[Any]] = [
    Tool(
        "search_guides",
        "Search guides",
        "Search the READMEs, user guides and changelogs of the project and its dependencies, at "
        "the pinned versions, and any documentation site that is set up. Call it for how-to "
        "questions that API docs do not answer; then pass a hit's source, slug and heading to "
        "get_guide.",
        SearchArguments,
        guides.SearchResult,
        _search,
    ),
    Tool(
        "get_guide",
        "Read a guide",
        "One guide as Markdown: whole, or only the section under one heading. A long page lists "
        "its headings, so ask for the one you need instead of paging through it.",
        GetArguments,
        guides.GuideResult,
        _get,
    ),
    Tool(
        "list_guides",
        "List guides",
        "The sources of guides, or the pages of one source. Call it to see what prose "
        "documentation a module has.",
        ListArguments,
        guides.ListResult,
        _list,
    ),
]


def preset_tools(library: Library, names: Iterable[str]) -> list[Tool[Any]]:
    """Turn on the presets that are named or have their variable set, and return their tools."""
    presets = presets_on(names, library.settings.env)
    if presets:
        library.guides.enable(preset.name for preset in presets)
    return [tool for preset in presets for tool in _tools_of(preset)]


def _tools_of(preset: Preset) -> list[Tool[Any]]:
    name, title = preset.name, preset.title

    def search(call: Call, args: Any) -> str:
        if not args.query.strip():
            return guide_presets.no_hits_text(preset, args.query)
        found = call.library.guides.search(None, args.query, call.budget, name, args.limit)
        return guide_presets.search_text(preset, args.query, found)

    def get(call: Call, args: Any) -> str:
        try:
            guide = call.library.guides.get(None, name, args.slug, call.budget, for_preset=True)
        except UnknownPage as error:
            cause = f"No {title} doc found for slug {code_span(args.slug)}"
            raise NotFound(cause, guide_presets.closest_text(error.closest)) from None
        return guide_presets.guide_text(guide)

    def listing(call: Call, args: Any) -> str:
        listed = call.library.guides.pages(None, name, call.budget)
        return guide_presets.list_text(preset, listed, getattr(args, "section", ""), args.limit)

    query = "query", _text(f"Words or an identifier, such as {preset.example_query!r}.")
    slug = "slug", _text(f"Such as {preset.example_slug!r}; or a /docs/ path, or the page's URL.")
    section = "section", _text("Only pages in this top folder."), ""
    return [
        Tool(
            f"search_{name}_docs",
            f"Search {title} docs",
            f"Find pages of the {title} documentation. Call it when you do not know the slug.",
            _arguments(query, _limit(MAX_PRESET_RESULTS, 10)),
            None,
            search,
        ),
        Tool(
            f"get_{name}_doc",
            f"Get {title} doc",
            f"One whole page of the {title} documentation, as Markdown.",
            _arguments(slug),
            None,
            get,
        ),
        Tool(
            f"list_{name}_docs",
            f"List {title} docs",
            f"The title, slug and description of each page of the {title} documentation.",
            _arguments(
                *[section] * preset.has_sections, _limit(preset.list_limit, preset.list_limit)
            ),
            None,
            listing,
        ),
    ]


def _arguments(*fields: Any) -> type[msgspec.Struct]:
    return msgspec.defstruct("PresetArguments", fields, kw_only=True)


def _text(description: str) -> object:
    return Annotated[str, Meta(description=description)]


def _limit(most: int, default: int) -> tuple[str, object, int]:
    return "limit", Annotated[int, Meta(ge=1, le=most)], default
