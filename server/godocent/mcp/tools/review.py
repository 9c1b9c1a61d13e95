from typing import Any

from godocent.mcp.tool import Tool

TOOLS: list[Tool[Any]] = []
