/** What a game's panel says: whose move it is or how it ended, and anything that waits for an answer. */

import { post } from "../api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { colour, playerName, result } from "../words.js";

/** @import { Site } from "../types.js" */
/** @import { Table } from "./table.js" */

/** @param {Table} table */
export function headline({ game, seats, isOurMove }) {
  if (game.outcome) return result(game.outcome);
  if (game.legal[0] === "pass") return `${colour(game.mover)} must pass`;
  if (isOurMove && seats.own.size === 1) return "Your move";
  return game.seats[game.mover].kind === "computer"
    ? `${colour(game.mover)} is thinking`
    : `${colour(game.mover)} to move`;
}

/**
 * @param {Table} table
 * @param {Site} site
 */
export function notices(table, site) {
  const { game } = table;
  const isCompiling = !site.engine_ready && !game.outcome && game.seats[game.mover].kind === "computer";
  return [
    undoRequest(table),
    game.outcome && ending(table, site),
    game.warning && h("p.notice.warning", game.warning.text),
    isCompiling &&
      h("p.notice", "The computer is getting ready. On a first run it compiles its search, which takes a while."),
    site.owner && !game.outcome && vacantSeats(table),
  ];
}

/**
 * @param {Table} table
 * @param {Site} site
 */
function ending({ game, seats }, site) {
  const [token] = site.owner ? [] : seats.own.values();
  const rematch = async () => seats.goTo(game.rematch ?? (await post(`/games/${game.id}/rematch`, {}, token)).id);
  const mayRematch = site.owner || token || game.rematch;
  return h(
    "div.notice.ending",
    h("p", game.explanation),
    h(
      "div.buttons",
      mayRematch && button(".button.primary", rematch, game.rematch ? "Join the rematch" : "Rematch"),
      h("a.button", { href: `/analysis?game=${game.id}` }, "Analyse"),
    ),
  );
}

/** @param {Table} table */
function undoRequest(table) {
  const { undo, seats } = table.game;
  if (!undo) return null;
  const ours = [...undo.waiting].filter((seat) => table.seats.own.has(seat));
  /**
   * @param {string[]} answering
   * @param {boolean} accept
   */
  const answer = (answering, accept) => async () => {
    for (const seat of answering) await table.act("undo/answer", seat, { accept });
  };
  if (table.seats.own.has(undo.seat) || !ours.length) {
    const withdraw = table.seats.own.has(undo.seat) && button(".button", answer([undo.seat], false), "Withdraw");
    return h("div.notice", h("p", `Waiting for ${colour(undo.waiting)} to agree to the undo.`), withdraw);
  }
  return h(
    "div.notice.question",
    { role: "alert" },
    h("p", h("bdi", playerName(undo.seat, seats[undo.seat])), " asks to take back a move."),
    h(
      "div.buttons",
      button(".button.primary", answer(ours, true), "Allow"),
      button(".button", answer(ours.slice(0, 1), false), "Refuse"),
    ),
  );
}

/**
 * Seats of the owner's whose tokens are elsewhere: in another browser, or nowhere after an import.
 * @param {Table} table
 */
function vacantSeats(table) {
  const { game, seats } = table;
  const vacant = Object.keys(game.seats).filter((seat) => game.seats[seat].kind === "human" && !seats.own.has(seat));
  if (!vacant.length || location.hash) return null;
  async function take() {
    for (const seat of vacant) await seats.renew(seat, "own");
    table.refresh();
  }
  return h("div.notice", button(".button.primary", take, `Play ${colour(vacant)} here`));
}
