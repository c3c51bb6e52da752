/** A game with its variations, as nodes that know their neighbours. A node's first child is the main line. */

/** @import { GameRecord, Line, Ply, Verdict } from "../types.js" */

export class Node {
  /** @type {Node[]} */
  children = [];
  /** @type {string[]} comments before the move, where it opens a variation */
  preface = [];
  /** @type {Verdict | null} the engine's opinion of the move */
  verdict = null;

  /**
   * @param {Node | null} parent
   * @param {Omit<Ply, "variations">} ply
   */
  constructor(parent, { move, seat, turn, position, mark, comments }) {
    this.parent = parent;
    this.ply = { move, seat, turn, position, mark, comments };
    parent?.children.push(this);
  }

  /** The nodes that follow this one when no variation is taken. */
  get line() {
    const nodes = [];
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  /** The nodes from the first move to this one. */
  get path() {
    const nodes = [];
    for (let node = /** @type {Node} */ (this); node.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  get siblings() {
    return this.parent?.children ?? [this];
  }

  get isOnMainLine() {
    return this.path.every((node) => node.siblings[0] === node);
  }

  makeMainLine() {
    for (const node of this.path) node.siblings.unshift(...node.siblings.splice(node.siblings.indexOf(node), 1));
  }

  remove() {
    this.siblings.splice(this.siblings.indexOf(this), 1);
  }
}

/** @param {GameRecord} record */
export function treeOf({ start, line }) {
  const root = new Node(null, { move: "pass", seat: "", turn: 0, position: start, mark: "", comments: line.comments });
  grow(root, { ...line, comments: [] });
  return root;
}

/**
 * @param {Node} parent
 * @param {Line} line
 */
function grow(parent, { comments, plies }) {
  for (const ply of plies) {
    const node = new Node(parent, ply);
    if (ply === plies[0]) node.preface = comments;
    for (const variation of ply.variations) grow(parent, variation);
    parent = node;
  }
}

/**
 * @param {Node} root
 * @returns {Line}
 */
export function lineOf(root) {
  const { comments, plies } = root.children.length ? lineFrom(root.children[0]) : { comments: [], plies: [] };
  return { comments: [...root.ply.comments, ...comments], plies };
}

/**
 * @param {Node} first
 * @returns {Line}
 */
function lineFrom(first) {
  const plies = [first, ...first.line].map((node) => ({
    ...node.ply,
    variations: node.siblings[0] === node ? node.siblings.slice(1).map(lineFrom) : [],
  }));
  return { comments: first.preface, plies };
}
