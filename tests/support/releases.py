"""Modules of one file each, a project that pins them, and whether go builds it."""

A, B, C = (f"example.com/{name}" for name in "abc")


def publish(w, module, version, body, *requires, go="1.22", extra=""):
    """`requires` are "module version" texts, each of which the source imports if it names it."""
    name = module.rpartition("/")[2]
    paths = [each.split()[0] for each in requires]
    imports = "".join(f'import "{p}"\n' for p in paths if f"{p.rpartition('/')[2]}." in body)
    go_mod = f"module {module}\ngo {go}\n{extra}" + "".join(f"require {r}\n" for r in requires)
    w.publish(module, version, {"go.mod": go_mod, "x.go": f"package {name}\n{imports}{body}\n"})


def pin(w, body, versions):
    requires = "".join(f"require {module} {version}\n" for module, version in versions.items())
    w.write("go.mod", f"module example.com/app\ngo 1.22\n{requires}")
    w.write("go.sum", "".join(w.sums))
    imports = "".join(f'import "{module}"\n' for module in versions)
    w.write("main.go", f"package app\n{imports}{body}\n")


def builds_after(w, get):
    saved = {name: (w.root / name).read_text() for name in ("go.mod", "go.sum")}
    if get:
        w.go("get", *get)
    complaint = w.go("build", "./...", check=False)
    for name, text in saved.items():
        w.write(name, text)
    return not complaint
