"""What the grammar lets stand at the cursor, judged from the text before it."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from tree_sitter import Node

from godocent.golang.syntax.lexical import COMMENT, LITERAL, WORD, compiled
from godocent.golang.syntax.parser import blank, operands
from godocent.golang.syntax.repair import open_brackets

# "keyword" stands for a place where no name that exists is meant, such as a new name's.
Role = Literal["keyword", "label", "statement", "type", "value"]

TYPE_KEYWORDS = ("func", "map", "struct", "chan", "interface")
_DECLARATIONS = ("var", "const", "type")
_STATEMENTS = ("if", "return", "for", "switch", "defer", "go", "select", *_DECLARATIONS, "goto")
_SWITCHES = ("expression_switch_statement", "type_switch_statement", "select_statement")
_CASES = ("expression_case", "type_case", "communication_case", "default_case")
_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal")

_NOISE = compiled(rb"%s|%s" % (COMMENT, LITERAL))
_NAMES = rb"(?:%s\s*+,\s*+)*+" % WORD
_ONLY_NAMES = compiled(rb"\s*+%s\Z" % _NAMES)
_SPEC_NAME = compiled(rb"\s*+(?:(?:var|const)\s++%s|(?:type|package|import)\s++)\Z" % _NAMES)
_FUNCTION_NAME = compiled(rb"func\b\s*+(?:\([^()]*+\)\s*+)?\Z")
_LOOP_NAME = compiled(rb"\s*+for\s++%s\s*+,\s*+\Z" % WORD)
_DEFINES = compiled(rb"[\w\x80-\xff]*+(?:[ \t]*+,[ \t]*+%s)*+[ \t]*+:=" % WORD)
_GROUP = re.compile(rb"\b(?:var|const|type|import|struct|interface)\s*\Z")
# The text before the bracket of a declared function's receiver, type parameters or parameters.
_FUNCTION_HEAD = compiled(rb"func\b\s*+(?:\([^()]*+\)\s*+)?(?:%s(?:\[.*\])?)?\Z" % WORD)
_NAMED_PARAMETER = re.compile(rb"(?:\A|,)\s*(?!chan\b|func\b)%s[ \t]+[^\s,]" % WORD)
_SWITCH = re.compile(rb"\s*(?:\w+:\s*)?(?:switch|select)\b")
_JUMP = re.compile(rb"\b(?:break|continue|goto)[ \t]+\Z")
_ALLOCATION = re.compile(rb"(?<![\w.])(?:make|new)\(\s*\Z")
_RANGE = re.compile(rb"\s*for\s+(?:[^;=]*=\s*)?\Z")
_LABEL = compiled(rb"(?m)^[ \t]*+(?!default\b)(%s):[ \t\r]*+(?=$|for\b|switch\b|select\b)" % WORD)


class Place(NamedTuple):
    role: Role
    keywords: tuple[str, ...] = ()  # Those that are legal here, the commonest first.


class Lead:
    """A declaration's text up to the word at the cursor, without its comments and literals."""

    def __init__(self, text: bytes, is_first: bool) -> None:
        self.is_first = is_first  # True if the text starts with the file.
        self.text = without_noise(text)
        self.line = self.text[self.text.rfind(b"\n") + 1 :]
        brackets = open_brackets(self.text)
        self.depth = len(brackets)
        at = brackets[-1].offset if brackets else -1
        self.bracket = self.text[at : at + 1] if brackets else b""
        self.opener = self.text[self.text.rfind(b"\n", 0, at) + 1 : at] if brackets else b""
        self.inside = self.text[at + 1 :]
        self.statement = re.split(rb"[;\n]", self.inside[-len(self.line) - 1 :])[-1]


def without_noise(text: bytes) -> bytes:
    """Blank comments, and leave each literal as a 0, keeping offsets."""
    return _NOISE.sub(lambda t: (b" " if t[0][:1] == b"/" else b"0") + blank(t[0][1:]), text)


def labels_in(declaration: bytes) -> list[str]:
    return [name.decode(errors="replace") for name in _LABEL.findall(without_noise(declaration))]


def place_of(lead: Lead, node: Node | None, after: bytes) -> Place:
    """Judge a word that follows no dot. `node` stands in for it, and `after` is from the cursor."""
    statement = lead.statement
    if not lead.depth and not lead.line.strip() and (node is None or not _continues(lead)):
        return Place("keyword", _top_level_keywords(lead))
    if _declares(lead, node) or _DEFINES.match(after):
        return Place("keyword")
    if _JUMP.search(statement):
        return Place("label")
    if statement.rstrip().endswith(b"}") and _follows_if(lead, node):
        return Place("keyword", ("else",))
    if re.search(rb"\belse\s+\Z", statement):
        return Place("keyword", ("if",))
    if lead.opener.endswith(b".") and lead.bracket == b"(" and not lead.inside.strip():
        switched = re.match(rb"\s*switch\b", lead.opener)
        return Place("type", ("type",) * bool(switched) + TYPE_KEYWORDS)
    if lead.bracket == b"{" and not lead.inside.strip() and _SWITCH.match(lead.opener):
        return Place("keyword", ("case", "default"))
    if node is None or node.parent is None:
        return Place("keyword")
    if _starts_statement(node):
        return Place("statement", _statement_keywords(node))
    if lead.bracket == b"[" and lead.opener.endswith((b" ", b"\t")) and b"," not in lead.inside:
        return Place("value")  # An array's length, which the parser may take for a type argument.
    if node.type == "type_identifier" or _ALLOCATION.search(lead.line):
        return Place("type", TYPE_KEYWORDS)
    return Place("value", ("range",) * bool(_RANGE.match(statement)) + TYPE_KEYWORDS)


def selector_place(selector: Node) -> Place:
    if selector.type == "qualified_type":
        return Place("type")
    return Place("statement" if _starts_statement(selector, "go", "defer") else "value")


def _continues(lead: Lead) -> bool:
    """Tell whether the line before ends in an operator."""
    return lead.text.rstrip()[-1:] in (bytes([each]) for each in b"=+-*/%&|^<>,")


def _top_level_keywords(lead: Lead) -> tuple[str, ...]:
    if lead.is_first and not lead.text.strip():
        return ("package",)
    return ("func", *_DECLARATIONS, "import")


def _declares(lead: Lead, node: Node | None) -> bool:
    statement = lead.statement
    if _SPEC_NAME.match(statement) or _LOOP_NAME.match(statement):
        return True
    if not lead.depth:
        return bool(_FUNCTION_NAME.match(lead.line))
    if lead.bracket != b"[" and _GROUP.search(lead.opener):
        return (bool(_ONLY_NAMES.match(statement)) and not _continues(lead)) or _lists_names(lead)
    if lead.inside.rstrip()[-1:] not in (b"", b","):
        return False
    # At the start of a parameter. Only in a function's type is it usual to leave names out.
    if lead.depth == 1 and lead.bracket != b"{" and _FUNCTION_HEAD.match(lead.opener):
        return True
    if lead.bracket == b"[":
        return bool(re.match(rb"\s*type\s+\w+\Z", lead.opener))
    declaration = node.parent if node else None
    if lead.bracket != b"(" or declaration is None or declaration.type != "parameter_declaration":
        return False
    function = declaration.parent.parent if declaration.parent else None
    is_literal = lead.opener.endswith(b"func") and function and function.type == "func_literal"
    return bool(is_literal or _NAMED_PARAMETER.search(lead.inside))


def _lists_names(lead: Lead) -> bool:
    return bool(lead.statement.strip() and _ONLY_NAMES.match(lead.statement))


def _follows_if(lead: Lead, node: Node | None) -> bool:
    """Tell whether the brace before the cursor closes the block of an `if`."""
    opened = open_brackets(lead.text.rstrip()[:-1])
    start = opened[-1].offset if opened else 0
    root = node
    while root and root.parent:
        root = root.parent
    line = lead.text[lead.text.rfind(b"\n", 0, start) + 1 : start]
    brace = root.descendant_for_byte_range(start, start + 1) if root else None
    block = brace.parent if brace else None
    is_consequence = block and block.next_sibling is None and block.parent
    return bool(
        re.search(rb"\bif\b", line)
        or (is_consequence and is_consequence.type == "if_statement" and b"else" not in line)
    )


def _starts_statement(node: Node, *keywords: str) -> bool:
    parent = node.parent
    if parent and parent.type.removesuffix("_statement") in keywords:
        return True
    holder = parent.parent if parent and parent.type == "expression_statement" else None
    return holder is not None and holder.type in ("statement_list", "labeled_statement")


def _statement_keywords(node: Node) -> tuple[str, ...]:
    around: list[Node] = []
    ancestor = node.parent
    while ancestor and ancestor.type not in _FUNCTIONS:
        around.append(ancestor)
        ancestor = ancestor.parent
    kinds = [each.type for each in around]
    in_loop = "for_statement" in kinds
    found = ["continue"] * in_loop + ["break"] * (in_loop or any(k in _SWITCHES for k in kinds))
    if len(kinds) > 3 and kinds[2] in _CASES:
        has_default = any(each.type == "default_case" for each in operands(around[3]))
        found = ["case", *found] + ["default"] * (not has_default)
        found += ["fallthrough"] * (kinds[3] == "expression_switch_statement")
    return (*found, *_STATEMENTS, "func")
