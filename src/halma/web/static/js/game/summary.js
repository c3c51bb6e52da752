/** A stored game as a card that leads to it. */

import { gameThumbnail, seatIcon } from "../board/drawing.js";
import { h } from "../ui/dom.js";
import { colour, moment, playerName, result, timeControl } from "../words.js";

/** @import { Summary } from "../types.js" */

/** @type {Record<string, string>} */
const REASONS = {
  deadline: " by the deadline",
  resignation: " by resignation",
  time: " on time",
  agreement: " by agreement",
  limit: " at the limit",
};

/** @param {Summary} game */
export function gameCard({ id, board, position, seats, outcome, mover, turn, created, title, date, clock }) {
  const players = Object.entries(seats).map(([seat, who]) =>
    h("span", seatIcon(seat), h("bdi", playerName(seat, who))),
  );
  const state = outcome ? result(outcome) + (REASONS[outcome.reason] ?? "") : `Turn ${turn}, ${colour(mover)} to move`;
  const kind = clock ? `${board.title} · ${timeControl(clock)}` : board.title;
  return h(
    "a.game-card",
    { href: `/game/${id}` },
    gameThumbnail(board, position),
    h(
      "span.lines",
      h("strong", h("bdi", title || kind)),
      h("span.names", players),
      h(outcome ? "span" : "span.open", state),
      h("small", title && `${kind} · `, date || moment(created)),
    ),
  );
}
