"""What a release offers to programs. Run under that release's code to print its record."""

import ast
import asyncio
import inspect
import json
import sys
from importlib import import_module
from pathlib import Path

import msgspec

import godocent

sys.path.insert(0, str(Path(__file__).parents[1]))


def parameters(function):
    """Return each parameter as "name", with * before a keyword-only one and = after a default."""
    if isinstance(function, type) and issubclass(function, msgspec.Struct):
        fields = function.__struct_fields__  # Its annotations may not resolve.
        padding = [msgspec.NODEFAULT] * (len(fields) - len(function.__struct_defaults__))
        return [
            "*" * (name not in function.__match_args__) + name + "=" * (it is not msgspec.NODEFAULT)
            for name, it in zip(fields, [*padding, *function.__struct_defaults__], strict=True)
        ]
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        "*" * (each.kind is each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in listed
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in targets:
                yield from ((n.id, node) for n in ast.walk(target) if isinstance(n, ast.Name))


def python_names():
    """Map each module to its public names and methods, and those to their parameters."""
    root = Path(godocent.__file__).parent
    modules = {}
    for file in sorted(root.rglob("*.py")):
        parts = file.relative_to(root.parent).with_suffix("").parts
        if parts[-1] == "__main__":
            continue
        path = ".".join(parts).removesuffix(".__init__")
        module, names = import_module(path), {}
        for name, node in _defined(ast.parse(file.read_text()).body):
            if name.startswith("_"):
                continue
            value = getattr(module, name)
            is_code = inspect.isfunction(value) or isinstance(node, ast.ClassDef)
            names[name] = parameters(value) if is_code else None
            for member, inner in _defined(node.body if isinstance(node, ast.ClassDef) else ()):
                if not member.startswith("_") and not isinstance(inner, ast.Assign | ast.AnnAssign):
                    method = getattr(value, member)
                    names[f"{name}.{member}"] = parameters(method) if callable(method) else None
        modules[path] = names
    return modules


def commands():
    """Map each command to its flags and arguments."""
    import click

    from godocent.cli.root import root

    found, pending = {}, [("godocent", root)]
    for name, command in pending:
        found[name] = sorted(
            word
            for each in command.params
            if isinstance(each, click.Option)
            for word in (*each.opts, *each.secondary_opts)
        )
        if isinstance(command, click.Group):
            context = click.Context(command)
            for child in command.list_commands(context):
                pending.append((f"{name} {child}", command.get_command(context, child)))
    return found


def keys(schema, definitions=None, prefix="", seen=()):
    """Yield the dotted path of each key that a JSON schema describes."""
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in seen:
            yield from keys(definitions[name], definitions, prefix, (*seen, name))
        return
    for key, inner in schema.get("properties", {}).items():
        yield prefix + key
        yield from keys(inner, definitions, f"{prefix}{key}.", seen)
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from keys(inner, definitions, prefix, seen)


async def served(folder):
    """Ask real clients for the tools and the LSP commands."""
    from support.clients import lsp_client, mcp_client
    from support.world import World

    presets = {"TAILWIND_DOCS_DIR": str(folder), "HERMES_DOCS_DIR": str(folder)}
    world = World(folder, "-- go.mod --\nmodule example.com/app\n", **presets)
    async with mcp_client(world) as client:
        tools = {
            tool.name: {
                "arguments": sorted(tool.input_schema["properties"]),
                "required": sorted(tool.input_schema.get("required", ())),
                "result": sorted(set(keys(tool.output_schema or {}))),
            }
            for tool in (await client.list_tools()).tools
        }
    async with lsp_client(world) as editor:
        offered = sorted(editor.capabilities.execute_command_provider.commands)
    world.close()
    return {"tools": tools, "lsp": offered}


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        record = asyncio.run(served(Path(scratch)))
    record |= {"commands": commands(), "python": python_names()}
    sections = (
        f"{json.dumps(section)}: "
        + (
            "{\n" + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in rows.items()) + "}"
            if isinstance(rows, dict)
            else json.dumps(rows)
        )
        for section, rows in record.items()
    )
    print("{" + ",\n".join(sections) + "}")
