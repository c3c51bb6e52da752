/** The open challenges of a public server. */

import { get, post, request } from "../api.js";
import { gameThumbnail, seatIcon } from "../board/drawing.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { colour, playerName, timeControl } from "../words.js";

/** @import { Challenge, Summary } from "../types.js" */

const POLL_MS = 3000;

export async function lobby() {
  const list = h("ul.cards.challenges");
  /** @type {Challenge[]} */
  let shown = [];

  async function load() {
    /** @type {Challenge[]} */
    const challenges = (await get("/challenges")).challenges;
    const ended = shown.filter(({ id, is_own }) => is_own && !challenges.some((each) => each.id === id));
    if (JSON.stringify(shown) === JSON.stringify((shown = challenges))) return;
    fill(list, ...challenges.map((challenge) => card(challenge, load)));
    // A challenge of ours that has been accepted is a game that waits for us.
    const games = ended.length ? (await get("/games")).games : [];
    const begun = games.find((/** @type {Summary} */ game) => !game.outcome && ended.some(({ id }) => id === game.id));
    if (begun) location.assign(`/game/${begun.id}`);
  }

  await load();
  setInterval(() => document.hidden || load().catch(() => {}), POLL_MS);
  const empty = h("p.card.empty", "No challenge is open. Post one, and anyone can accept it.");
  return [h("h2", "Lobby"), list, empty];
}

/**
 * @param {Challenge} challenge
 * @param {() => Promise<void>} reload
 */
function card({ id, board, position, seats, clock, is_own, present }, reload) {
  const open = Object.keys(seats).filter((seat) => seats[seat].kind === "anyone");
  const players = Object.entries(seats)
    .filter(([seat]) => !open.includes(seat))
    .map(([seat, who]) => h("span", seatIcon(seat), h("bdi", playerName(seat, who))));
  const accept = () => post(`/challenges/${id}`).then(() => location.assign(`/game/${id}`), alsoReload);
  const withdraw = () => request("DELETE", `/games/${id}`).then(reload, alsoReload);
  /** @param {unknown} error */
  async function alsoReload(error) {
    await reload();
    throw error;
  }
  const state = present ? "Waiting at the board" : "Away from the board";
  return h(
    "li.game-card",
    gameThumbnail(board, position),
    h(
      "span.lines",
      h("strong", `${board.title} · ${clock ? timeControl(clock) : "no clock"}`),
      h("span.names", players),
      is_own
        ? h("a", { href: `/game/${id}` }, "Your challenge")
        : h("small", `${state}. You would play ${colour(open[0])}.`),
    ),
    is_own ? button(".button", withdraw, "Withdraw") : button(".button.primary", accept, "Accept"),
  );
}
