"""Documentation sites that need no set-up, and the plain-text tools that their users know."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import msgspec

from godocent.base.errors import InvalidInput


class Preset(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    title: str
    variable: str  # Names a folder of its pages, and turns the preset on.
    usual_folders: tuple[str, ...] = ()  # Below the home folder.
    repository: str
    ref: str
    subfolder: str
    site: str  # A page's URL is this, a slash and its slug.
    license: str
    example_query: str
    example_slug: str
    hit_fields: tuple[str, ...]  # The `key: value` lines of a search result.
    search_header: str = ""  # Templates over {title}, {listed}, {total} and {commit}.
    list_header: str = ""
    list_limit: int
    has_sections: bool = False


PRESETS = {
    preset.name: preset
    for preset in (
        Preset(
            name="tailwind",
            title="Tailwind CSS",
            variable="TAILWIND_DOCS_DIR",
            repository="https://github.com/tailwindlabs/tailwindcss.com.git",
            ref="main",
            subfolder="src/docs",
            site="https://tailwindcss.com/docs",
            license="© Tailwind Labs Inc., with no open-source licence",
            example_query="dark mode",
            example_slug="flex-direction",
            hit_fields=("slug", "url", "score", "description", "snippet", "classes"),
            list_limit=300,
        ),
        Preset(
            name="hermes",
            title="Hermes Agent",
            variable="HERMES_DOCS_DIR",
            usual_folders=(".hermes/hermes-agent/website/docs",),
            repository="https://github.com/NousResearch/hermes-agent.git",
            ref="main",
            subfolder="website/docs",
            site="https://hermes-agent.nousresearch.com/docs",
            license="MIT",
            example_query="telegram setup",
            example_slug="getting-started/quickstart",
            hit_fields=("slug", "section", "url", "description", "snippet", "headings"),
            search_header="{title} docs ({total} pages, installed commit {commit}):",
            list_header="{title} docs: {listed} of {total} pages (installed commit {commit}).",
            list_limit=500,
            has_sections=True,
        ),
    )
}


def presets_on(names: Iterable[str], env: Mapping[str, str]) -> tuple[Preset, ...]:
    """Return the presets that are named, or whose variable is set. Names may hold commas."""
    wanted = {name.strip().lower() for group in names for name in group.split(",")} - {""}
    if unknown := sorted(wanted - PRESETS.keys()):
        raise InvalidInput(f"there is no preset {unknown[0]!r}", f"Use {' or '.join(PRESETS)}.")
    return tuple(p for p in PRESETS.values() if p.name in wanted or env.get(p.variable, "").strip())
