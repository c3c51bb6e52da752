/** A stored game as a card that leads to it. */

import { seatIcon, shapeOf, thumbnail } from "../board/drawing.js";
import { countersOf } from "../notation.js";
import { h } from "../ui/dom.js";
import { colour, playerName, result } from "../words.js";

/** @import { Summary } from "../types.js" */

/** @type {Record<string, string>} */
const REASONS = { deadline: " by the deadline", resignation: " by resignation", limit: " at the limit" };

/** @param {Summary} game */
export function gameCard({ id, board, position, seats, outcome, mover, turn, created }) {
  const players = Object.entries(seats).map(([seat, who]) =>
    h("span", seatIcon(seat), h("bdi", playerName(seat, who))),
  );
  const state = outcome ? result(outcome) + (REASONS[outcome.reason] ?? "") : `Turn ${turn}, ${colour(mover)} to move`;
  const date = new Date(created * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "a.game-card",
    { href: `/game/${id}` },
    thumbnail(shapeOf(board), countersOf(position)),
    h(
      "span.lines",
      h("strong", board.title),
      h("span.names", players),
      h(outcome ? "span" : "span.open", state),
      h("small", date),
    ),
  );
}
