"""Retype real Go through the server as an editor would, and rank its names beside gopls's.

    python tests/benchmarks/retyping.py [--set development|fresh] [--lines N] [--alone] [--misses]

Each declaration is taken out of its file and typed again, with brackets closed as editors close
them. A list is asked for at a word's first letter, and again at each letter while it is empty or
incomplete. Enter accepts the top item; the text must come out unchanged. After a dot at the end of
a line the typist dismisses the list, since no server can know that a line break is meant.

At a seeded sample of the names that are used (not declared) and have three letters or more, both
servers are asked after two letters. gopls's ranks are kept in the work folder for later runs.
"""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import tempfile
from pathlib import Path
from statistics import median

from peers import TOOLS, go
from wire import GODOCENT, Editor, offline, p95, ticks, timed

from godocent.golang.syntax.parser import parse
from godocent.golang.syntax.repair import open_brackets, unfinished_token

SETS = {
    "development": {
        "github.com/spf13/cobra@v1.10.2": ["completions.go", "args_test.go"],
        "github.com/go-chi/chi/v5@v5.2.3": ["tree.go", "middleware/compress.go"],
        "github.com/sirupsen/logrus@v1.9.3": ["entry.go"],
    },
    "fresh": {
        "github.com/gorilla/websocket@v1.5.3": ["client.go", "conn.go"],
        "github.com/BurntSushi/toml@v1.6.0": ["decode.go"],
        "github.com/gin-gonic/gin@v1.10.1": ["gin.go", "logger_test.go"],
    },
}
PLACES_PER_LINE = 0.5
NAMES = ("identifier", "field_identifier", "type_identifier", "package_identifier")
CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
INVOKED, AGAIN = 1, 3
CAPABILITIES = {
    "general": {"positionEncodings": ["utf-16"]},
    "textDocument": {"completion": {"completionItem": {"snippetSupport": True}}},
}


def checkout(module, work):
    folder = work / re.sub(r"\W", "-", module)
    if not folder.exists():
        source = json.loads(go("mod", "download", "-json", module, folder=work))["Dir"]
        shutil.copytree(source, folder, copy_function=shutil.copyfile)
        for each in (folder, *folder.rglob("*/")):
            each.chmod(0o755)
        go("list", "-mod=mod", "-deps", "-test", ".", folder=folder)
    return folder


def declarations(source, lines):
    """Return a file's first declarations that have this many lines of code between them."""
    chosen = []
    for node in parse(source).root_node.named_children:
        if node.type != "comment" and lines > 0:
            chosen.append(node)
            lines -= code_lines(node)
    return chosen


def code_lines(node):
    return sum(bool(re.match(rb"\s*(?!//)\S", line)) for line in node.text.split(b"\n"))


def used_names(node):
    for index, child in enumerate(node.children):
        field = node.field_name_for_child(index)
        declared = field in ("name", "alias") and node.type != "qualified_type"
        defined = field == "left" and any(each.type == ":=" for each in node.children)
        if declared or defined or node.type == "package_clause":
            continue
        if child.type in NAMES and len(child.text) >= 3 and child.text.isascii():
            yield child
        yield from used_names(child)


def position(text, offset):
    line = text[text.rfind(b"\n", 0, offset) + 1 : offset].decode()
    return {"line": text.count(b"\n", 0, offset), "character": len(line.encode("utf-16-le")) // 2}


class Typist:
    def __init__(self, editor, path):
        self.editor, self.uri = editor, path.as_uri()
        self.source = self.text = path.read_bytes()
        self.times = []
        self._version = 0
        editor.open(path)

    def complete(self, declaration, offset, kind=INVOKED):
        """Type a declaration up to an offset. Return the items in order, and if more may come."""
        typed = self.source[declaration.start_byte : offset]
        closers = b"".join(
            b"\n" * (b"\n" in typed[each.offset :]) + CLOSERS[each.bracket]
            for each in reversed(open_brackets(typed))
        )
        self._change(self.source[:offset] + closers + self.source[declaration.end_byte :])
        params = {"textDocument": {"uri": self.uri}, "position": position(self.text, offset)}
        params["context"] = {"triggerKind": kind}
        took, found = timed(lambda: self.editor.request("textDocument/completion", params))
        self.times.append(took)
        items = sorted(found["items"] if found else [], key=lambda i: i.get("sortText", i["label"]))
        return items, bool(found and found.get("isIncomplete"))

    def on_enter(self, declaration, start, end):
        """Type the last word of a line, and return the item that Enter would accept."""
        items, incomplete = [], False
        for offset in range(start + 1, end + 1):
            if incomplete or not items:
                items, incomplete = self.complete(declaration, offset, AGAIN if items else INVOKED)
            letters = ".*".join(self.source[start:offset].decode())
            items = [i for i in items if re.search(letters, i.get("filterText", i["label"]), re.I)]
        return items[0] if items else None

    def _change(self, text):
        shared = os.path.commonprefix([self.text, text])  # noqa: RUF071
        same = text.rfind(b"\n", 0, len(shared)) + 1
        span = {"start": position(self.text, same), "end": position(self.text, len(self.text))}
        self.text, self._version = text, self._version + 1
        document = {"uri": self.uri, "version": self._version}
        changes = [{"range": span, "text": text[same:].decode()}]
        params = {"textDocument": document, "contentChanges": changes}
        self.editor.send(method="textDocument/didChange", params=params)


def retype(typist, chosen, tally):
    for declaration in chosen:
        first, last = declaration.start_byte, declaration.end_byte
        tally["lines"] += code_lines(declaration)
        tally["dots"] += len(re.findall(rb"(?m)^(?:(?!//).)*\.$", declaration.text))
        for word in re.compile(rb"(?m)\b[A-Za-z_]\w*$").finditer(typist.source, first, last):
            item = typist.on_enter(declaration, *word.span())
            tally["words"] += not unfinished_token(typist.source[first : word.end()])
            if item is None:
                continue
            inserted = item.get("textEdit", {}).get("newText") or item.get("insertText")
            if (inserted or item["label"]) == word[0].decode() and not item.get(
                "additionalTextEdits"
            ):
                tally["itself"] += 1
            else:
                tally["changed"] += 1
                line = position(typist.source, word.start())["line"] + 1
                print(f"{typist.uri}:{line}: {word[0].decode()} -> {inserted or item['label']}")


def ranks(typist, places, misses=False):
    """Return where each name stands after two letters; an item such as `a.b` counts for `a`."""
    found = []
    for declaration, name in places:
        items, _ = typist.complete(declaration, name.start_byte + 2)
        labels = [re.match(r"[&*]*(\w*)", each["label"])[1] for each in items]
        meant = name.text.decode()
        found.append(labels.index(meant) + 1 if meant in labels else 0)
        if misses and found[-1] != 1:
            before = typist.source[: name.start_byte].rpartition(b"\n")[2].strip().decode()
            print(f"{found[-1]:3} {before[-60:]} «{meant}» {labels[:4]}")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=SETS, default="fresh")
    parser.add_argument("--lines", type=int, default=2000)
    parser.add_argument("--work", type=Path, default=TOOLS / "retyping")
    parser.add_argument("--gopls", type=Path, help="default: install v0.23.0")
    parser.add_argument("--alone", action="store_true", help="leave gopls out")
    parser.add_argument("--only", choices=("enter", "ranks"))
    parser.add_argument("--misses", action="store_true", help="list names that are not first")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if not options.alone and not options.gopls:
        go("install", "golang.org/x/tools/gopls@v0.23.0", GOBIN=str(TOOLS))
    files = [(module, name) for module, names in SETS[options.set].items() for name in names]
    tally = dict.fromkeys(("lines", "words", "dots", "itself", "changed"), 0)
    ours, theirs, times, used, left = [], [], [], 0, options.lines
    with tempfile.TemporaryDirectory() as scratch:
        env = offline(Path(scratch), GOCACHE=go("env", "GOCACHE"))
        for number, (module, name) in enumerate(files):
            folder = checkout(module, options.work)
            chosen = declarations((folder / name).read_bytes(), left / (len(files) - number))
            lines = sum(map(code_lines, chosen))
            left -= lines
            places = [(each, name) for each in chosen for name in used_names(each)]
            places = random.Random(1).sample(places, min(len(places), int(lines * PLACES_PER_LINE)))
            places.sort(key=lambda place: place[1].start_byte)
            with Editor([GODOCENT, "lsp"], folder, env, CAPABILITIES) as editor:
                typist = Typist(editor, folder / name)
                editor.settle()
                used -= ticks(editor.process.pid)
                if options.only != "ranks":
                    retype(typist, chosen, tally)
                if options.only != "enter":
                    ours += ranks(typist, places, options.misses)
                used += ticks(editor.process.pid)
                times += typist.times
            if options.alone or options.only == "enter":
                continue
            key = hashlib.sha256(repr([each.start_byte for _, each in places]).encode())
            kept = options.work / f"gopls-{key.hexdigest()[:16]}.json"
            if not kept.exists():
                gopls = [str(options.gopls or TOOLS / "gopls")]
                with Editor(gopls, folder, env, CAPABILITIES) as editor:
                    typist = Typist(editor, folder / name)
                    editor.settle()
                    kept.write_text(json.dumps(ranks(typist, places)))
            theirs += json.loads(kept.read_text())
    report(tally, ours, theirs)
    each = 1000 * used / os.sysconf("SC_CLK_TCK") / len(times)
    print(
        f"{len(times)} completions: median {median(times):.1f} ms, p95 {p95(times):.1f} ms;"
        f" {each:.1f} ms of CPU each"
    )
    raise SystemExit(bool(tally["changed"]))


def report(tally, ours, theirs):
    if tally["lines"]:
        print(
            "{lines} lines retyped, {words} of them end in a word: Enter changed {changed}, and met"
            " the word itself in {itself}. {dots} end in a dot.".format(**tally)
        )
    for title, limit in (("first", 1), ("in the top five", 5)) if ours else ():
        shares = [sum(0 < r <= limit for r in each) / len(each) for each in (ours, theirs) if each]
        beside = f", gopls {shares[1]:.1%}, ratio {shares[0] / shares[1]:.2f}" if theirs else ""
        print(f"Of {len(ours)} names, {title}: {shares[0]:.1%}{beside}")


if __name__ == "__main__":
    main()
