/** The players beside the board: whose turn it is, their clocks, and how many counters each has in. */

import { seatIcon } from "../board/drawing.js";
import { countersOf } from "../notation.js";
import { h } from "../ui/dom.js";
import { colour, partnerOf, playerName } from "../words.js";

/** @import { Table } from "./table.js" */

/**
 * The players whose homes show at the top of the board and at its bottom, each from left to right.
 * @param {Table} table
 */
export function playersByEdge(table) {
  const { homes } = table.game.board;
  const { geometry } = table.board;
  const middle = (/** @type {string} */ seat) => geometry.middle(homes[seat]);
  const seats = Object.keys(homes).sort((a, b) => middle(a).x - middle(b).x);
  const isAtTop = (/** @type {string} */ seat) => middle(seat).y < geometry.middle(geometry.places).y;
  return [seats.filter(isAtTop), seats.filter((seat) => !isAtTop(seat))].map((edge) =>
    edge.map((seat) => player(table, seat)),
  );
}

/**
 * @param {Table} table
 * @param {string} seat
 */
function player({ game, past, ourSeats, clocks, isGone }, seat) {
  const position = past?.position ?? game.position;
  const army = [...countersOf(game.board, position)].filter(([, owner]) => owner === seat);
  const arrived = army.filter(([cell]) => game.board.targets[seat].includes(cell)).length;
  const who = game.seats[seat];
  const partner = partnerOf(game.board.sides, seat);
  const name = String(ourSeats) === seat && !who.name ? "You" : playerName(seat, who);
  const details = [name !== colour(seat) && colour(seat), partner && `with ${colour(partner)}`];
  const isToMove = (past || !game.outcome) && !isGone && position.split(" ")[1] === seat;
  const bar = h("span");
  bar.style.width = `${(100 * arrived) / (army.length || 1)}%`;
  return h(
    `div.player.seat-${seat}${isToMove ? ".to-move" : ""}`,
    seatIcon(seat),
    h("span.who", h("strong", { title: name }, h("bdi", name)), h("small", details.filter(Boolean).join(", "))),
    h(
      "span.tally",
      h("span.count", army.length ? [h("strong", arrived), `/${army.length}`, h("span", " in")] : "out"),
      !who.resigned && army.length > 0 && clocks.faces.get(seat),
    ),
    h("span.progress", bar),
  );
}
