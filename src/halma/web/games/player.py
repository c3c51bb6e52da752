"""Who plays a seat, and the token that proves it."""

from __future__ import annotations

import hashlib
import secrets
from dataclasses import dataclass, replace

from halma.engine.levels import parse_computer
from halma.errors import HalmaError, quoted


def token_hash(token: str) -> str:
    """Tokens are long and random, so a quick hash hides them as well as a slow one would."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Player:
    """`kind` is `human` (at the owner's screen), `friend` (a human who joins by link) or `computer`."""

    kind: str
    level: int | None = None
    name: str = ""
    token_hash: str = ""
    resigned: bool = False

    @staticmethod
    def parse(text: str, name: str = "") -> Player:
        word, name = text.strip().lower(), " ".join(name.split())
        if word in ("human", "friend"):
            return Player(word, name=name)
        if (level := parse_computer(word)) is None:
            raise HalmaError(f"a seat is human, friend, computer or computer:LEVEL, not {quoted(text)}")
        return Player("computer", level, name)

    @property
    def is_human(self) -> bool:
        return self.kind != "computer"

    def with_new_token(self) -> tuple[Player, str]:
        token = secrets.token_urlsafe(24)
        return replace(self, token_hash=token_hash(token)), token

    def holds(self, token: str) -> bool:
        return secrets.compare_digest(self.token_hash, token_hash(token))
