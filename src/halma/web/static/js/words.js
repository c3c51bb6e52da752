/** How the page speaks of seats, moves and results. */

import { routeOf } from "./notation.js";

/** @import { Outcome, Player } from "./types.js" */

/** @type {Record<string, string>} */
const COLOURS = { A: "Red", B: "Blue", C: "Yellow", D: "Green" };

/** @param {Iterable<string>} seats */
export const colour = (seats) => new Intl.ListFormat("en-GB").format([...seats].map((seat) => COLOURS[seat]));

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} seat
 * @param {Player} player
 */
export function playerName(seat, player) {
  if (player.kind !== "computer") return player.name || colour(seat);
  return player.resigned ? `Computer, for ${player.name || colour(seat)}` : player.name || `Computer ${player.level}`;
}

/** @param {Outcome} outcome */
export const result = ({ winners }) =>
  winners.length ? `${colour(winners)} ${winners.length > 1 ? "win" : "wins"}` : "Draw";

/**
 * A move as a screen reader should say it.
 * @param {string} move
 */
export function spoken(move) {
  const [start, ...landings] = routeOf(move);
  const end = landings.pop();
  return end ? `${start} to ${end}${landings.length ? `, by ${landings.join(", ")}` : ""}` : "pass";
}
