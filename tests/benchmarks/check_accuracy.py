"""Lists the `unknown` findings in code that compiles, and the share of corrupted names found.

    python tests/benchmarks/check_accuracy.py PROJECT [PATTERN...] [--corruptions N] [--seed N]

For a module with all that its tests import, run `go mod download` in its folder of the module
cache, and give that folder as PROJECT.
"""

import argparse
import os
import resource
import sys
import time

sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

from godocent.base.budget import Budget
from godocent.library import Library
from support import corruption


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project")
    parser.add_argument("patterns", nargs="*")
    parser.add_argument("--corruptions", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--unresolved", action="store_true", help="list unresolved names too")
    options = parser.parse_args()
    library = Library()
    project = library.project(options.project)

    began = time.process_time()
    check = library.review.check(project, options.patterns, Budget(), kinds=["unknown"])
    for finding in check.findings:
        print("{}:{}:{}:".format(*finding.site), finding.message)
    for site in check.unresolved_sites if options.unresolved else ():
        print("{}:{}:{}: unresolved {}".format(*site))
    for note in check.notes:
        print(note)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(
        f"{len(check.findings)} unknown in {check.files} files; {check.resolved} names resolved, "
        f"{check.unresolved} not; {time.process_time() - began:.1f} s CPU, peak {peak} MB",
        flush=True,
    )

    missed = []
    if options.corruptions:
        sites = corruption.sample(
            library, project, options.patterns, options.corruptions, options.seed
        )
        missed = [site for site in sites if not corruption.is_found(library, project, site)]
        for site in missed:
            print("{}:{}:{}: missed".format(*site))
        found = len(sites) - len(missed)
        print(f"{found} of {len(sites)} corruptions found ({found / len(sites):.1%})")
    library.close()
    return bool(check.findings) or len(missed) > 0.02 * options.corruptions


if __name__ == "__main__":
    sys.exit(main())
