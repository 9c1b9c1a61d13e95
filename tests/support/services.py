"""Loopback stand-ins for pkgsite's search API, the module index and the vulnerability database.

Each is a hook: `server = loopback(hook=mock)`, then give `server.url` to the service's variable.
Put faults in `mock.faults`, each a function of the exchange, to answer the next requests.
"""

import json
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit


def status(code, body="<html>Sorry</html>", **headers):
    """A fault, such as `status(429, retry_after=1)`."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda exchange: exchange.reply(code, body, named)


def hang(exchange):
    exchange.hang()


class _Mock:
    def __init__(self):
        self.faults = []

    def __call__(self, exchange):
        if self.faults:
            self.faults.pop(0)(exchange)
        url = urlsplit(exchange.path)
        if not exchange.answered:
            body = self.answer(url.path, dict(parse_qsl(url.query)))
            if body is not None:
                exchange.reply(200, body, {"Content-Type": "application/json"})


class SearchApi(_Mock):
    """For GODOCENT_PKGSITE_URL. A package is found if its path or synopsis has every word."""

    def __init__(self, page_size=100):
        super().__init__()
        self.page_size = page_size
        self.packages = []

    def add(self, path, synopsis="", module=None, version="v1.0.0"):
        hit = {"packagePath": path, "modulePath": module or path, "version": version}
        self.packages.append(hit | {"synopsis": synopsis})
        return self

    def answer(self, path, query):
        if path != "/v1/search":
            return None
        words = query["q"].lower().split()
        hits = [
            hit
            for hit in self.packages
            if all(word in f"{hit['packagePath']} {hit['synopsis']}".lower() for word in words)
        ]
        start = int(query.get("token", 0))
        end = start + min(int(query["limit"]), self.page_size)
        token = {"nextPageToken": str(end)} if end < len(hits) else {}
        return json.dumps({"items": hits[start:end] or None, "total": len(hits)} | token)


class ModuleIndex(_Mock):
    """For GODOCENT_INDEX_URL."""

    def __init__(self):
        super().__init__()
        self.records = []

    def publish(self, module, version, at=None):
        self.records.append((at or datetime.now(UTC), module, version))

    def answer(self, path, query):
        if path != "/index":
            return None
        since = datetime.fromisoformat(query["since"])
        records = sorted(record for record in self.records if record[0] >= since)
        return "".join(
            json.dumps({"Path": module, "Version": version, "Timestamp": _stamp(at)}) + "\n"
            for at, module, version in records[: int(query["limit"])]
        )


class VulnDatabase(_Mock):
    """For GODOCENT_VULNDB_URL."""

    def __init__(self):
        super().__init__()
        self.entries = {}

    def add(self, id, module, *, introduced="0", fixed=None, events=None, imports=None, **fields):
        """Add or change an entry. Versions have no "v", and the standard library is "stdlib".

        `imports` maps a package to its symbols, or is the database's own list.
        """
        events = events or [{"introduced": introduced}, *([{"fixed": fixed}] if fixed else [])]
        if isinstance(imports, dict):
            imports = [{"path": path, "symbols": symbols} for path, symbols in imports.items()]
        affected = {
            "package": {"name": module, "ecosystem": "Go"},
            "ranges": [{"type": "SEMVER", "events": events}],
            "ecosystem_specific": {"imports": imports} if imports else {},
        }
        self.entries[id] = {
            "id": id,
            "modified": _stamp(datetime.now(UTC)),
            "summary": f"A flaw in {module}",
            "affected": [affected],
            **fields,
        }
        return self

    def answer(self, path, query):
        if path != "/index/modules.json":
            entry = self.entries.get(path.removeprefix("/ID/").removesuffix(".json"))
            return entry and json.dumps(entry)
        modules = {}
        for entry in self.entries.values():
            affected = entry["affected"][0]
            last = affected["ranges"][0]["events"][-1]
            listed = {"id": entry["id"], "modified": entry["modified"]}
            listed |= last if "fixed" in last else {}
            modules.setdefault(affected["package"]["name"], []).append(listed)
        return json.dumps([{"path": name, "vulns": vulns} for name, vulns in modules.items()])


def _stamp(moment):
    return moment.isoformat().replace("+00:00", "Z")
