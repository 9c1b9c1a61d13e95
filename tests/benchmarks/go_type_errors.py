"""Checks the programs that Go tests its own type checker with, read from GOROOT.

    python tests/benchmarks/go_type_errors.py [--missed]

Reports the share of lines marked ERROR that get a finding, and each finding on another line.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from godocent.base.budget import Budget
from godocent.library import Library

MARK = re.compile(r"(?:/\*|//) ?ERRORx? ")
TEST_BUILTINS = ("assert", "trace")  # Go declares them for these tests alone.
# Such errors are not about types, so they are counted apart.
OTHER_JOBS = re.compile(
    r"not used\b(?<!is not used)|redeclared|already declared|duplicate|missing return|label|cycle"
    r"|recursive|jumps|fallthrough|break|continue|no new variables|requires go1|multiple defaults"
    r"|repeated on left|func (?:main|init)|missing function body|imported"
)


def programs(root):
    for group in ("check", "spec", "examples"):
        for entry in sorted((root / group).iterdir()):
            yield entry.stem, sorted(entry.glob("*.go")) if entry.is_dir() else [entry]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--missed", action="store_true", help="list the lines with no finding")
    options = parser.parse_args()
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    library = Library()
    marked, found = {}, {}
    for name, files in programs(Path(goroot, "src/internal/types/testdata")):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "go.mod").write_text("module example.com/p\n\ngo 1.26\n")
            for file in files:
                text = file.read_text()
                Path(folder, file.name).write_text(text)
                for number, line in enumerate(text.split("\n"), 1):
                    if MARK.search(line) and not line.lstrip().startswith("// "):
                        marked[name, file.name, number] = line.strip()
            kinds = ["unknown", "mismatch"]
            check = library.review.check(library.project(folder), [], Budget(), kinds=kinds)
            for each in check.findings:
                if each.site.text in TEST_BUILTINS:
                    continue
                found[name, Path(each.site.file).name, each.site.line] = each
    library.close()
    false = sorted(found.keys() - marked.keys())
    for key in false:
        print("false {1}:{2}:".format(*key), found[key].message, found[key].source_line.strip())
    typed = {key for key, line in marked.items() if not OTHER_JOBS.search(line)}
    for key in sorted(typed - found.keys()) if options.missed else ():
        print("missed {1}:{2}:".format(*key), marked[key])
    print(
        f"{len(marked.keys() & found.keys()) / len(marked):.1%} of {len(marked)} ERROR lines; "
        f"{len(typed & found.keys()) / len(typed):.1%} of the {len(typed)} about types; "
        f"{len(false)} findings on other lines"
    )
    return bool(false)


if __name__ == "__main__":
    sys.exit(main())
