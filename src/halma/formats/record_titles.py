"""Telling a game's title from text that only stands where a title would. Moves, tags and settings are no title."""

import re

from halma.errors import quoted
from halma.rules.move import JOINERS
from halma.rules.options import normalised
from halma.rules.ruleset import OPTIONS, PRESETS

_CELL = "[a-z][0-9]++"
_NUMBER = r"[0-9]++[.) ]*+"
# A line that opens as one of moves does, even of mistyped ones. `U12 championship` does not.
_PLAY = re.compile(
    rf"""^[ \t]*+(?:
          [{{(\[;] | \$[0-9] | [!?]++\s | (?:draw|(?-i:[A-F](?:\+?[A-F])?))[ \t]*+$
        | (?:{_NUMBER})?(?:pass\b | \* | \w{{1,3}}[{JOINERS}]\w{{1,3}}\b | {_CELL}(?!\W*+[^\W\d]{{2}}))
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_MOVES = re.compile(
    rf"\b[a-q][0-9]{{1,2}}(?:[ {JOINERS}x]{{1,4}}| to )[a-q][0-9]{{1,2}}\b|^[0-9]{{1,3}}[.)](?![0-9])", re.IGNORECASE
)
_TAG = re.compile(
    r"""^(?: (?:rules?|position|result|halmaformat|variant|fen|[a-f]) \s*+ [:="\u201c]
           | position \s++ \w++/ | result \s++ (?:draw|\*|[a-f]{1,2})$ )""",
    re.IGNORECASE | re.VERBOSE,
)
# A name of rules. The bare word `Halma` is a fair title, and would change nothing.
_RULES = re.compile(
    rf"^(?:rules?\s++(?:{'|'.join(PRESETS)})|(?!halma$)(?:{'|'.join(PRESETS)}|classic)) ?(?:,\S*+)?$"
    rf"|\b(?:{'|'.join(OPTIONS)}) ?="
)


def is_play(text: str) -> bool:
    """Whether text must be read as a game's moves, so that any fault in them is reported."""
    return bool(_PLAY.search(text))


def doubt_about(line: str) -> str | None:
    """Why a line of prose may be meant as more than a title."""
    line = line.strip()
    if _TAG.search(line) or _RULES.search(normalised(line)):
        return f'{quoted(line)} is no tag; write one as [Name "value"]'
    if _MOVES.search(line):
        return f"{quoted(line)} looks like moves; write one as c1-e3, and put remarks in {{braces}}"
    return None
