/** A tree of moves on a board, with one node shown. */

import { post } from "../api.js";
import { Board } from "../board/board.js";
import { shapeOf } from "../board/drawing.js";
import { Picker } from "../board/picker.js";
import { brief, countersOf, routeOf } from "../notation.js";
import { announce, toast } from "../ui/notices.js";
import { colour, spoken } from "../words.js";
import { Node, lineOf, treeOf } from "./tree.js";

/** @import { GameRecord, Position } from "../types.js" */

const SETTLE_MS = 60;

export class Study {
  /** @type {Position | null} what the server says of the node shown, once it has */
  position = null;
  onChange = () => {};
  #record;
  #picker;
  #timer = 0;
  /** @type {WeakMap<Node, Position>} */
  #positions = new WeakMap();

  /**
   * @param {GameRecord} record
   * @param {Position} start
   */
  constructor(record, start) {
    this.#record = record;
    this.rules = start.board;
    this.root = this.node = treeOf(record);
    this.#positions.set(this.root, start);
    this.board = new Board(shapeOf(this.rules));
    this.#picker = new Picker(this.board, (move, dropped) => this.move(move, dropped));
  }

  /** @returns {GameRecord} */
  get record() {
    return { ...this.#record, line: lineOf(this.root) };
  }

  /**
   * @param {Node | null | undefined} node
   * @param {boolean} [animated]
   */
  goTo(node, animated = true) {
    if (!node) return;
    const { move, seat, turn, position, comments } = node.ply;
    if (node.parent === this.node) this.board.play(routeOf(move), animated);
    if (node !== this.node)
      announce(seat ? `Turn ${turn}, ${colour(seat)}: ${spoken(move)}. ${comments}` : "The first position.");
    this.node = node;
    this.board.show(countersOf(position), { last: routeOf(move), arrows: [], ringed: [] });
    this.#arrive(this.#positions.get(node) ?? null);
    // A key held down passes many nodes, and only the last is worth asking about.
    clearTimeout(this.#timer);
    if (!this.position) this.#timer = setTimeout(() => this.#describe(node), SETTLE_MS);
  }

  /**
   * Follow a move, which becomes a variation if it is new.
   * @param {string} text
   * @param {boolean} [dropped]
   */
  async move(text, dropped = false) {
    const { node } = this;
    const { mover, turn } = this.position ?? (await this.#describe(node));
    const after = await this.#after(node, text);
    toast(after.refused ?? null);
    if (after.refused || node !== this.node) return false;
    const ply = { move: after.move, seat: mover, turn, position: after.position, mark: "", comments: [] };
    const child = node.children.find((each) => brief(each.ply.move) === brief(ply.move)) ?? new Node(node, ply);
    this.#positions.set(child, after);
    this.goTo(child, !dropped);
    return true;
  }

  /**
   * @param {Node} node
   * @param {string} move
   */
  #after(node, move) {
    return post("/analysis/position", { rules: this.rules.name, position: node.ply.position, move });
  }

  /**
   * Ask by way of the move that led to a node, since some endings depend on it.
   * @param {Node} node
   * @returns {Promise<Position>}
   */
  async #describe(node) {
    const position = await this.#after(node.parent ?? node, node.ply.move);
    this.#positions.set(node, position);
    if (node === this.node) this.#arrive(position);
    return position;
  }

  /** @param {Position | null} position */
  #arrive(position) {
    this.position = position;
    if (position && !position.outcome) this.#picker.offer(position.mover, position.legal);
    else this.#picker.close(position ? "The game is over here" : "");
    this.board.mark({ ringed: position?.warning?.cells ?? [] });
    this.onChange();
  }
}
