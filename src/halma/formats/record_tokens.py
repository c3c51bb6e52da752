"""The words of a record. Nothing is skipped but spaces and commas: any other stray text is a token too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from halma.formats.record import TAG_NAME
from halma.formats.record_titles import is_play
from halma.rules.move import JOINERS

_CELL = "[a-z][0-9]++"
_WORD_ENDS = r"(?![^\s,;(){}\[\]$])"
_TAG = rf"""\[\s*+(?P<name>(?>{TAG_NAME}))\s*+
    (?: "(?P<value>(?:[^"\\\n]|\\.)*+)" | [\u201c\u201d\u201e](?P<curly>[^\u201c\u201d\n]*+)[\u201c\u201d] ) \s*+\]"""
_SCORE = rf"(?:1[{JOINERS}]0 | 0[{JOINERS}]1 | (?:1/2|\u00bd)[{JOINERS}](?:1/2|\u00bd))"
_WINNERS = r"(?-i:[A-F](?:\+?[A-F])?)(?=[^\S\n]*+(?:[\n{;\[]|\Z))"
_TOKEN = re.compile(
    rf"""
      (?P<tag>{_TAG})
    | (?P<comment>\{{(?:[^}}\\]|\\[\s\S])*+\}})
    | (?P<line_comment>;[^\n]*+)
    | (?P<open>\() | (?P<close>\))
    | (?P<result>\*|draw|{_SCORE}|{_WINNERS}){_WORD_ENDS}
    | (?P<number>[0-9]++(?:\.?\)(?=\s*+[\w.\u2026]) | [ ]?[.\u2026]++ | (?=[^\S\n]++{_CELL})) | [.\u2026]++)
    | (?P<move>(?P<route>pass | {_CELL}(?:(?:[^\S\n]*+[{JOINERS}]++\s*+|x)?{_CELL})++) (?P<suffix>[!?]{{0,2}}))
      {_WORD_ENDS}
    | (?P<mark>[!?]{{1,2}} | \$[0-9]{{1,3}}){_WORD_ENDS}
    | (?P<stray>[^\s,;(){{}}]++|[{{}}])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GAP = re.compile(r"[\s,\u200b]*+")
_TAG_START = re.compile(rf"\[\s*+(?>{TAG_NAME})\s*+[\"\u201c\u201d\u201e]")
MOVE_OR_TAG = re.compile(rf"\b{_CELL} ?[{JOINERS}x]?? ?{_CELL}\b|{_TAG_START.pattern}", re.IGNORECASE)
MAX_TITLE = 2000


class Token(NamedTuple):
    kind: str
    text: str
    offset: int
    detail: str = ""  # a tag's value, or a move's mark
    after_blank_line: bool = False


def tokens(text: str, offset: int = 0) -> Iterator[Token]:
    """The tokens from `offset` on, which must be where a game begins."""
    first, after_tag = offset, False
    while (start := _skip(text, offset)) < len(text):
        after_blank_line = text.count("\n", offset, start) > 1
        if (offset == first or after_blank_line) and not after_tag and (title := _title(text, start)):
            yield Token("title", title.strip(), start)
            offset = start + len(title)
            continue
        match = _TOKEN.match(text, start)
        assert match, "a stray token matches all that is left"
        yield (token := _token(match)._replace(after_blank_line=after_blank_line))
        offset = match.end()
        after_tag = token.kind == "tag" and text.count("\n", offset, _skip(text, offset)) < 2


def _skip(text: str, offset: int) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset


def _title(text: str, start: int) -> str:
    """Prose that stands above tags."""
    tag = _TAG_START.search(text, start, start + MAX_TITLE)
    title = text[start : tag.start()] if tag else ""
    return "" if is_play(title) else title


def _token(match: re.Match[str]) -> Token:
    kind, offset = str(match.lastgroup), match.start()
    if kind == "tag":
        return Token(kind, match["name"], offset, match["curly"] or _unescape(match["value"] or "", '"'))
    if kind == "comment":
        inside = match[0][1:-1]
        return Token("stray", "{", offset) if _runs_on(inside) else Token(kind, _unescape(inside, "{}"), offset)
    if kind == "line_comment":
        return Token(kind, match[0][1:].strip(), offset)
    if kind == "move":
        return Token(kind, match["route"], offset, match["suffix"])
    return Token(kind, match[0], offset)


def _runs_on(comment: str) -> bool:
    """Whether a comment was left open: it runs over moves or tags, and ends at the brace of a later comment."""
    opened: list[int] = []
    for brace in re.finditer(r"\\[\s\S]|\{", comment):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "\\}":
            del opened[-1:]
    return bool(opened and MOVE_OR_TAG.search(comment, 0, opened[-1]))


def _unescape(text: str, delimiters: str) -> str:
    return re.sub(rf"\\([\\{delimiters}])", r"\1", text)
