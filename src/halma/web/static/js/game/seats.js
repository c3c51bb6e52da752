/** The seats that this page plays, and the links to its friends' seats. Tokens stay in the browser. */

import { Refusal, get, post } from "../api.js";
import { recall, remember } from "../memory.js";

/** @import { Game } from "../types.js" */
/** @typedef {{ own: string[], friends: string[] }} Kept tokens; the server says which seat each opens */

/** @param {string} id */
const kept = (id) => recall(`game.${id}`, /** @type {Kept} */ ({ own: [], friends: [] }));

/** @param {string} id */
export const forgetGame = (id) => remember(`game.${id}`, null);

/**
 * Create a game and go to it.
 * @param {{ rules: string, seats: string[], names?: string[], position?: string }} settings
 */
export async function startGame(settings) {
  /** @type {Game & { tokens: Record<string, string> }} */
  const { id, seats, tokens } = await post("/games", settings);
  /** @param {string} kind */
  const ofKind = (kind) => Object.keys(tokens).flatMap((seat) => (seats[seat].kind === kind ? [tokens[seat]] : []));
  remember(`game.${id}`, { own: ofKind("human"), friends: ofKind("friend") });
  // Where the browser forbids storage, the address carries the seats instead.
  location.assign(`/game/${id}${kept(id).own.length ? "" : hash(ofKind("human"))}`);
}

/** @param {string[]} tokens */
const hash = (tokens) => (tokens.length ? `#${tokens.join(",")}` : "");

export class Seats {
  /** @type {Map<string, string>} the token of each seat played here */
  own = new Map();
  /** @type {Map<string, string>} */
  friends = new Map();
  /** Whether the address holds a token that opens nothing. */
  hasDeadLink = false;
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /** A seat's link plays that seat alone, and `#watch` none, whatever else this browser holds. */
  async load() {
    if (location.hash === "#watch") return this;
    const linked = location.hash.match(/[\w-]+/g)?.slice(0, 4);
    const { own, friends } = linked ? { own: linked, friends: [] } : kept(this.#id);
    [this.own, this.friends] = await Promise.all([this.#identify(own), this.#identify(friends)]);
    this.hasDeadLink = Boolean(linked) && !this.own.size;
    return this;
  }

  /**
   * For the owner: replace a seat's token with a new one.
   * @param {string} seat
   * @param {"own" | "friends"} use
   */
  async renew(seat, use) {
    const { token } = await post(`/games/${this.#id}/seats/${seat}/token`);
    this.own.delete(seat);
    this.friends.delete(seat);
    this[use].set(seat, token);
    if (location.hash) history.replaceState(null, "", location.pathname);
    this.#keep(this.#id);
  }

  /**
   * The same tokens open the rematch.
   * @param {string} id
   */
  goTo(id) {
    if (!location.hash) this.#keep(id);
    location.assign(`/game/${id}${location.hash}`);
  }

  /** @param {string} id */
  #keep(id) {
    remember(`game.${id}`, { own: [...this.own.values()], friends: [...this.friends.values()] });
  }

  /** @param {string[]} tokens */
  async #identify(tokens) {
    const seats = new Map();
    for (const token of tokens) {
      try {
        seats.set((await get(`/games/${this.#id}/seat`, token)).seat, token);
      } catch (error) {
        if (!(error instanceof Refusal && error.status === 403)) throw error;
      }
    }
    return seats;
  }
}
