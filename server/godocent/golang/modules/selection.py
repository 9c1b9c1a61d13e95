"""Minimal version selection, with the pruning of Go 1.17 and later."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from godocent.golang.modules import semver

Node = tuple[str, str]  # A module path and a version, which is empty for a main module.


class Summary(NamedTuple):
    """What selection needs from one go.mod."""

    requires: tuple[Node, ...]
    pruned: bool


# Gets a batch, so that it can fetch concurrently; it leaves out what it cannot have.
Reader = Callable[[Sequence[Node]], Mapping[Node, Summary]]


class Graph:
    """The requirements that count, and the highest version of each module among them."""

    def __init__(self, mains: Collection[str], excluded: Collection[Node], read: Reader) -> None:
        self.selected: dict[str, str] = {}  # Without the main modules.
        self.edges: dict[Node, tuple[Node, ...]] = {}
        self._mains = mains
        self._excluded = excluded
        self._read = read
        self._pruned: dict[Node, bool] = {}
        self._visited: set[tuple[Node, bool]] = set()

    def add(self, node: Node, summary: Summary) -> None:
        self.edges[node] = tuple(r for r in summary.requires if r not in self._excluded)
        self._pruned[node] = summary.pruned
        for path, version in self.edges[node]:
            highest = self.selected.get(path, "")
            if path not in self._mains and semver.key(version) > semver.key(highest):
                self.selected[path] = version

    def explore(self, start: Iterable[tuple[Node, bool]]) -> None:
        """Read each node. Below one marked True, or with an old go.mod, read everything."""
        wave = set(start)
        while wave := wave - self._visited:
            self._visited |= wave
            unread = sorted({node for node, _ in wave} - self.edges.keys())
            for node, summary in self._read(unread).items():
                self.add(node, summary)
            wave = {
                (required, True)
                for node, whole in wave
                if whole or not self._pruned.get(node, True)
                for required in self.edges.get(node, ())
            }

    def explore_as_main(self, nodes: Collection[Node]) -> None:
        """Read each node and, pruned or not, also what it requires."""
        self.explore((node, False) for node in nodes)
        self.explore((r, False) for node in nodes for r in self.edges.get(node, ()))

    def raised(self, nodes: Iterable[Node]) -> set[Node]:
        """Return the selected version of each node that lost to a higher one."""
        return {(p, self.selected[p]) for p, v in nodes if self.selected.get(p, v) != v}


def select(
    mains: Mapping[str, Summary], excluded: Collection[Node], read: Reader, *, workspace: bool
) -> Graph:
    graph = Graph(mains, excluded, read)
    for path, summary in mains.items():
        graph.add((path, ""), summary)
    graph.explore_as_main([(path, "") for path in mains])
    roots = [root for path in mains for root in graph.edges[path, ""]]
    if workspace:
        _follow_upgrades(graph, mains)
    elif all(summary.pruned for summary in mains.values()) and graph.raised(roots):
        # An untidy go.mod: the go command would write the higher versions and start again.
        tidied = {
            main: Summary(tuple((p, graph.selected.get(p, v)) for p, v in summary.requires), True)
            for main, summary in mains.items()
        }
        return select(tidied, excluded, read, workspace=False)
    return graph


def _follow_upgrades(graph: Graph, mains: Iterable[str]) -> None:
    """Read the go.mod of each version that one member's needs put in place of another's."""
    followed = {(path, "") for path in mains}
    while True:
        current = {(path, graph.selected.get(path, "")) for path, _ in followed}
        required = (r for node in current & followed for r in graph.edges.get(node, ()))
        needed = (current | graph.raised(required)) - followed
        if not needed:
            return
        followed |= needed
        graph.explore_as_main(needed)
