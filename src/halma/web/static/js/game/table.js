/** A game on the board: it shows each move in turn as news arrives, and sends this page's own. */

import { Refusal, Search, get, post } from "../api.js";
import { Board } from "../board/board.js";
import { shapeOf } from "../board/drawing.js";
import { Picker } from "../board/picker.js";
import { countersOf, routeOf } from "../notation.js";
import { pause } from "../ui/dom.js";
import { announce, toast } from "../ui/notices.js";
import { colour, result, spoken } from "../words.js";

/** @import { Game, GameRecord } from "../types.js" */
/** @import { Seats } from "./seats.js" */

const MOST_ANIMATED = 6;
const RETRY_MS = 1000;

export class Table {
  /** @type {number | null} the number of plies shown while looking back */
  past = null;
  onChange = () => {};
  #latest;
  /** @type {Game[]} what has arrived, and waits for the board to catch up */
  #news = [];
  /** The moves on the board, which may include one of ours that the server has yet to confirm. */
  #onBoard;
  #isSending = false;
  #queue = Promise.resolve();
  #picker;
  /** @type {{ version: number, record: Promise<GameRecord> } | null} */
  #history = null;

  /**
   * @param {Game} game
   * @param {Seats} seats
   */
  constructor(game, seats) {
    this.game = this.#latest = game;
    this.seats = seats;
    this.#onBoard = game.moves;
    const [only, another] = seats.own.keys();
    const isAtTop = Boolean(only) && !another && game.board.homes[only][0].slice(1) === "1";
    this.board = new Board(shapeOf(game.board), { turned: isAtTop });
    this.board.cursor.moveTo(game.board.homes[only ?? game.mover][0]);
    this.#picker = new Picker(this.board, (move, dropped) => this.move(move, dropped));
    this.refresh();
  }

  get isOurMove() {
    return !this.game.outcome && this.seats.own.has(this.game.mover);
  }

  /** The seat that this page acts for: the one to move if it is ours. */
  get ourSeat() {
    return this.isOurMove ? this.game.mover : [...this.seats.own.keys()].at(0);
  }

  /** Of our seats, the one that moved last. */
  get seatToUndo() {
    const { movers, moves, may_undo } = this.game;
    return [...movers].findLast(
      (seat, ply) => moves[ply] !== "pass" && this.seats.own.has(seat) && may_undo.includes(seat),
    );
  }

  /** @param {Game} game */
  receive(game) {
    if (game.version <= this.#latest.version) return;
    this.#latest = game;
    this.#news.push(game);
    this.#then(() => this.#catchUp());
  }

  /**
   * @param {string} action
   * @param {string | undefined} seat
   * @param {object} [body]
   */
  async act(action, seat, body) {
    /** @type {Game} */
    const game = await post(`/games/${this.game.id}/${action}`, body, this.seats.own.get(seat ?? ""));
    this.receive(game);
    return game;
  }

  /**
   * Play a move, or say why not.
   * @param {string} text
   * @param {boolean} [dropped] whether it was dragged there, and so needs no animation
   */
  async move(text, dropped = false) {
    const { game } = this;
    if (!this.isOurMove || this.#isSending) return toast(this.#whyNot);
    const { rules, position } = game;
    const { move, refused } = game.legal.includes(text)
      ? { move: text, refused: null }
      : await post("/analysis/position", { rules, position, move: text });
    if (refused) return toast(refused);
    if (game.position !== this.game.position || this.#isSending) return false;
    toast(null);
    if (this.past !== null) await this.lookBack(Infinity);
    this.#send(move, dropped);
    return true;
  }

  async hint() {
    const { id, mover, position } = this.game;
    const onWaiting = () => toast("The computer is still getting ready; the hint will follow");
    const { move } = await new Search(`/games/${id}/hint`, {}, { token: this.seats.own.get(mover), onWaiting }).result;
    if (position !== this.game.position || this.#isSending) return;
    await this.lookBack(Infinity);
    this.board.mark({ arrows: [{ route: routeOf(move), kind: "best" }] });
    this.board.cursor.moveTo(routeOf(move)[0] ?? this.board.cursor.cell);
    announce(`Hint: ${spoken(move)}.`);
  }

  /**
   * Show the position after so many plies. The newest, or any beyond it, returns to the game.
   * @param {number} plies
   */
  async lookBack(plies) {
    if (this.#isSending) return;
    const { id, version, moves } = this.game;
    const past = (this.past = plies < moves.length && moves.length ? Math.max(plies, 0) : null);
    if (past === null) return this.refresh();
    if (this.#history?.version !== version) this.#history = { version, record: get(`/games/${id}/tree`) };
    const { start, line } = await this.#history.record.catch((error) => {
      this.#history = this.past = null;
      throw error;
    });
    if (past !== this.past) return;
    const ply = line.plies[past - 1];
    this.#picker.close("You are looking at an earlier position; go to the last move to play on");
    this.board.show(countersOf(ply?.position ?? start), { last: routeOf(ply?.move ?? "pass"), arrows: [], ringed: [] });
    announce(ply ? `Turn ${ply.turn}, ${colour(ply.seat)}: ${spoken(ply.move)}.` : "The first position.");
    this.onChange();
  }

  refresh() {
    const { position, moves, warning, mover, legal } = this.game;
    const last = routeOf(moves.findLast((move) => move !== "pass") ?? "pass");
    this.board.show(countersOf(position), { last, ringed: warning?.cells ?? [] });
    if (this.isOurMove) this.#picker.offer(mover, legal);
    else this.#picker.close(this.#whyNot);
    this.onChange();
  }

  get #whyNot() {
    if (this.game.outcome) return "The game is over";
    return this.seats.own.size ? "It is not your move" : "You are watching; a seat's link lets you play";
  }

  /**
   * @param {string} move
   * @param {boolean} dropped
   */
  async #send(move, dropped) {
    const { mover, moves } = this.game;
    this.#isSending = true;
    this.#picker.close();
    this.#onBoard = [...moves, move];
    this.#then(() => this.#show(move, mover, !dropped));
    const answer = await this.#deliver(mover, { move, ply: moves.length });
    this.#isSending = false;
    this.#news = answer ? this.#news.filter(({ version }) => version >= answer.version) : [this.#latest];
    if (answer && !answer.outcome && !this.seats.own.has(answer.mover)) {
      this.game = answer; // the panel need not wait for the counter to land
      this.onChange();
    }
    this.#then(() => this.#catchUp());
  }

  /**
   * The ply's number makes it safe to send again, so a dropped connection only delays the move.
   * @param {string} seat
   * @param {{ move: string, ply: number }} body
   */
  async #deliver(seat, body) {
    while (this.#latest.moves.length === body.ply) {
      try {
        return await this.act("moves", seat, body);
      } catch (error) {
        const status = error instanceof Refusal ? error.status : 0;
        if (status !== 0 && status !== 409) toast(error);
        if (status !== 0) break;
        await pause(RETRY_MS);
      }
    }
    return null;
  }

  /** @param {() => Promise<void>} work */
  #then(work) {
    this.#queue = this.#queue.then(work).catch(toast);
  }

  async #catchUp() {
    while (!this.#isSending && this.#news.length) {
      if (this.#news.length > MOST_ANIMATED) this.#news = [this.#latest];
      await this.#present(/** @type {Game} */ (this.#news.shift()));
    }
  }

  /** @param {Game} game */
  async #present(game) {
    const [before, shown] = [this.game, this.#onBoard];
    const goesOn = shown.every((move, ply) => move === game.moves[ply]);
    const hasMoved = !goesOn || game.moves.length > shown.length;
    this.#onBoard = game.moves;
    if (hasMoved) this.#picker.close();
    if (goesOn && this.past === null && game.moves.length - shown.length <= MOST_ANIMATED) {
      for (let ply = shown.length; ply < game.moves.length; ply++) {
        await this.#show(game.moves[ply], game.movers[ply], true);
      }
    }
    if (hasMoved) this.board.mark({ arrows: [] });
    this.game = game;
    if (!goesOn || (hasMoved && this.isOurMove)) this.past = null;
    if (this.past === null) this.refresh();
    else this.onChange();
    this.#announceChanges(before);
  }

  /**
   * @param {string} move
   * @param {string} seat
   * @param {boolean} animated
   */
  #show(move, seat, animated) {
    announce(`${colour(seat)}: ${spoken(move)}.`);
    return this.board.play(routeOf(move), animated);
  }

  /** @param {Game} before */
  #announceChanges(before) {
    const { moves, outcome, explanation, warning, undo } = this.game;
    if (moves.length < before.moves.length) announce("The move was taken back.");
    else if (before.undo && !undo && moves.length === before.moves.length && !outcome) toast("The move stands");
    if (outcome && !before.outcome) announce(`${result(outcome)}. ${explanation}`);
    if (this.isOurMove && moves.length !== before.moves.length) announce(`Your move. ${warning?.text ?? ""}`);
  }
}
