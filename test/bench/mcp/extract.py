"""Prints the tools of each MCP server under a folder, one JSON object a line. The servers are parsed, never run."""

import ast
import json
import sys
from collections.abc import Iterator
from pathlib import Path


def python_tools(path: Path) -> Iterator[dict[str, object]]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:
        return
    # One of MSB's servers defines every variant in every file, and registers one.
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    tree.body = [one for one in tree.body if not getattr(one, "name", "").startswith("register_tools") or one.name in used]
    for node in ast.walk(tree):
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            continue
        for decorator in node.decorator_list:
            if getattr(getattr(decorator, "func", decorator), "attr", "") != "tool":
                continue
            given = {k.arg: k.value.value for k in getattr(decorator, "keywords", []) if isinstance(k.value, ast.Constant)}
            names = [one.arg for one in node.args.args + node.args.kwonlyargs if one.arg not in ("self", "ctx")]
            yield {
                "name": given.get("name", node.name),
                "description": given.get("description", ast.get_docstring(node) or ""),
                "inputSchema": {"type": "object", "properties": {name: {} for name in names}},
            }


root = Path(sys.argv[1])
for path in sorted([*root.rglob("*.py"), *root.rglob("tools.json")]):
    tools = list(python_tools(path)) if path.suffix == ".py" else json.loads(path.read_bytes())
    if isinstance(tools, list) and tools:
        print(json.dumps({"path": path.relative_to(root).as_posix(), "tools": tools}))
