/** The board for a keyboard and a screen reader: a grid of named cells, of which one takes the focus. */

import { s } from "../ui/dom.js";

/** @import { Geometry } from "./geometry.js" */

/** @type {Record<string, [number, number]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Cursor {
  /** @type {Map<string, SVGElement>} */
  #squares = new Map();
  #geometry;

  /**
   * @param {Geometry} geometry
   * @param {string} label
   * @param {string | undefined} cell where the cursor starts
   */
  constructor(geometry, label, cell) {
    this.#geometry = geometry;
    const rows = geometry.rows.map((row) => row.map((each) => this.#square(each)));
    const roles = { role: "grid", "aria-label": label };
    this.layer = s("g.grid", roles, ...rows.map((row) => s("g", { role: "row" }, row)));
    this.cell = cell && this.#squares.has(cell) ? cell : geometry.rows[0][0];
    this.moveTo(this.cell);
  }

  get hasFocus() {
    return this.layer.contains(document.activeElement);
  }

  /**
   * @param {string} cell
   * @param {boolean} [focus]
   */
  moveTo(cell, focus = this.hasFocus) {
    this.#squares.get(this.cell)?.setAttribute("tabindex", "-1");
    this.cell = cell;
    this.#squares.get(cell)?.setAttribute("tabindex", "0");
    if (focus) this.#squares.get(cell)?.focus();
  }

  /**
   * Follow an arrow key, Home or End, and tell whether it was one.
   * @param {string} key
   */
  follow(key) {
    const { rows } = this.#geometry;
    const [column, row] = this.#geometry.place(this.cell);
    if (key in WAYS) this.moveTo(rows[row + WAYS[key][1]]?.[column + WAYS[key][0]] ?? this.cell);
    else if (key === "Home" || key === "End") this.moveTo(rows[row][key === "Home" ? 0 : rows[row].length - 1]);
    else return false;
    return true;
  }

  /**
   * @param {(cell: string) => string} describe
   * @param {string | null} selected
   */
  name(describe, selected) {
    for (const [cell, square] of this.#squares) {
      const label = describe(cell);
      if (square.getAttribute("aria-label") !== label) square.setAttribute("aria-label", label);
      if (cell === selected) square.setAttribute("aria-selected", "true");
      else square.removeAttribute("aria-selected");
    }
  }

  /** @param {string} cell */
  #square(cell) {
    const roles = { role: "gridcell", tabindex: "-1", "data-cell": cell, onfocus: () => this.moveTo(cell, false) };
    const square = s("rect", this.#geometry.square(cell), roles);
    this.#squares.set(cell, square);
    return square;
  }
}
