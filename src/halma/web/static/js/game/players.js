/** The players beside the board: whose turn it is, and how many counters each has in. */

import { seatIcon } from "../board/drawing.js";
import { h } from "../ui/dom.js";
import { colour, playerName } from "../words.js";

/** @import { Table } from "./table.js" */

/**
 * The players whose homes show at the top of the board and at its bottom, each from left to right.
 * @param {Table} table
 */
export function playersByEdge(table) {
  const { homes, size } = table.game.board;
  /** @param {string} seat */
  const middle = (seat) => {
    const places = homes[seat].map((cell) => table.board.geometry.place(cell));
    return [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
  };
  const seats = Object.keys(homes).sort((a, b) => middle(a)[0] - middle(b)[0]);
  const isAtTop = (/** @type {string} */ seat) => middle(seat)[1] < (size - 1) / 2;
  return [seats.filter(isAtTop), seats.filter((seat) => !isAtTop(seat))].map((edge) =>
    edge.map((seat) => player(table, seat)),
  );
}

/**
 * @param {Table} table
 * @param {string} seat
 */
function player({ game, seats }, seat) {
  const standing = game.standing[seat];
  const who = game.seats[seat];
  const isYou = seats.own.size === 1 && seats.own.has(seat);
  const partner = game.board.sides.find((side) => side.includes(seat))?.replace(seat, "");
  const name = isYou && !who.name ? "You" : playerName(seat, who);
  const details = partner ? `with ${colour(partner)}` : name !== colour(seat) && colour(seat);
  const bar = h("span");
  bar.style.width = `${(100 * standing.in) / (standing.counters || 1)}%`;
  return h(
    `div.player.seat-${seat}${!game.outcome && game.mover === seat ? ".to-move" : ""}`,
    seatIcon(seat),
    h("span.who", h("strong", h("bdi", name)), h("small", details)),
    h("span.count", standing.counters ? [h("strong", standing.in), `/${standing.counters} in`] : "out"),
    h("span.progress", bar),
  );
}
