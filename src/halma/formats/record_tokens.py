"""The words of a record. Nothing is skipped but spaces and commas: any other stray text is a token too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from halma.formats.record import TAG_NAME
from halma.rules.move import JOINERS

_CELL = "[a-z][0-9]++"
_WORD_ENDS = r"(?![^\s,;(){}\[\]])"
_TAG = rf"""\[\s*+(?P<name>(?>{TAG_NAME}))\s*+
    (?: "(?P<value>(?:[^"\\\n]|\\.)*+)" | [\u201c\u201d\u201e](?P<curly>[^\u201c\u201d\n]*+)[\u201c\u201d] ) \s*+\]"""
_TOKEN = re.compile(
    rf"""
      (?P<tag>{_TAG})
    | (?P<comment>\{{(?:[^}}\\]|\\[\s\S])*+\}})
    | (?P<open>\() | (?P<close>\))
    | (?P<number>[0-9]++[ ]?[.\u2026]++ | [.\u2026]++)
    | (?P<move>(?P<route>pass | {_CELL}(?:(?:[^\S\n]*+[{JOINERS}]++\s*+|x)?{_CELL})++) (?P<mark>[!?]{{0,2}}))
      {_WORD_ENDS}
    | (?P<result>\*|draw){_WORD_ENDS}
    | (?P<stray>[^\s,;(){{}}]++|[{{}}])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GAP = re.compile(r"[\s,;\u200b]*+")
_TAG_START = re.compile(rf"\[\s*+(?>{TAG_NAME})\s*+[\"\u201c\u201d\u201e]")
_LOOKS_LIKE_PLAY = re.compile(
    rf"^[ \t]*+(?:[{{(\[]|(?:[0-9]++[. ]*+)?(?:pass\b|\*|{_CELL}|\w{{1,3}}[{JOINERS}]\w{{1,3}}\b))",
    re.IGNORECASE | re.MULTILINE,
)
MAX_TITLE = 2000


class Token(NamedTuple):
    kind: str
    text: str
    offset: int
    detail: str = ""  # a tag's value, or a move's mark


def tokens(text: str) -> Iterator[Token]:
    offset, after_tag = 0, False
    while (start := _skip(text, offset)) < len(text):
        may_be_title = not after_tag and (offset == 0 or text.count("\n", offset, start) > 1)
        if may_be_title and (title := _title(text, start)):
            yield Token("title", title.strip(), start)
            offset, after_tag = start + len(title), False
            continue
        match = _TOKEN.match(text, start)
        assert match, "a stray token matches all that is left"
        yield (token := _token(match))
        offset = match.end()
        after_tag = token.kind == "tag" and text.count("\n", offset, _skip(text, offset)) < 2


def _skip(text: str, offset: int) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def _title(text: str, start: int) -> str:
    """Prose that stands above tags. What might be a move, even a mistyped one, is never prose."""
    tag = _TAG_START.search(text, start, start + MAX_TITLE)
    title = text[start : tag.start()] if tag else ""
    return "" if _LOOKS_LIKE_PLAY.search(title) else title


def _token(match: re.Match[str]) -> Token:
    kind, offset = str(match.lastgroup), match.start()
    if kind == "tag":
        return Token(kind, match["name"], offset, match["curly"] or _unescape(match["value"] or "", '"'))
    if kind == "comment":
        return Token(kind, _unescape(match[0][1:-1], "}"), offset)
    if kind == "move":
        return Token(kind, match["route"], offset, match["mark"])
    return Token(kind, match[0], offset)


def _unescape(text: str, closer: str) -> str:
    return re.sub(rf"\\([\\{closer}])", r"\1", text)
