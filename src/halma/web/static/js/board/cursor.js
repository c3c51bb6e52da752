/** The board for a keyboard and a screen reader: a grid of named cells, of which one takes the focus. */

import { s } from "../ui/dom.js";

/** @import { Geometry } from "./geometry.js" */

/** @type {Record<string, [number, number]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Six directions, clockwise from the right. Keys count by their place: around S, and around the number pad's 5. */
const SIX_WAYS = [
  ["KeyD", "Numpad6"],
  ["KeyX", "Numpad3"],
  ["KeyZ", "Numpad1"],
  ["KeyA", "Numpad4"],
  ["KeyW", "Numpad7"],
  ["KeyE", "Numpad9"],
];

export class Cursor {
  /** @type {Map<string, SVGElement>} */
  #tiles = new Map();
  #geometry;

  /**
   * @param {Geometry} geometry
   * @param {string} label
   * @param {string | undefined} cell where the cursor starts
   */
  constructor(geometry, label, cell) {
    this.#geometry = geometry;
    const rows = geometry.rows.map((row) => row.map((each) => this.#tile(each)));
    const roles = { role: "grid", "aria-label": [label, geometry.shape.lattice.name].filter(Boolean).join(": ") };
    this.layer = s("g.grid", roles, ...rows.map((row) => s("g", { role: "row" }, row)));
    this.cell = cell && this.#tiles.has(cell) ? cell : geometry.rows[0][0];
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
    this.#tiles.get(this.cell)?.setAttribute("tabindex", "-1");
    this.cell = cell;
    this.#tiles.get(cell)?.setAttribute("tabindex", "0");
    if (focus) this.#tiles.get(cell)?.focus();
  }

  /**
   * Follow a key that moves the cursor, and tell whether it was one.
   * @param {KeyboardEvent} event
   */
  follow({ key, code }) {
    const row = this.#geometry.rows.find((each) => each.includes(this.cell)) ?? [];
    const way = this.#geometry.hasSixWays ? SIX_WAYS.findIndex((codes) => codes.includes(code)) : -1;
    if (way >= 0) this.moveTo(this.#geometry.adjoining(this.cell, way) ?? this.cell);
    else if (key in WAYS) this.moveTo(this.#geometry.beside(this.cell, ...WAYS[key]) ?? this.cell);
    else if (key === "Home" || key === "End") this.moveTo(row[key === "Home" ? 0 : row.length - 1]);
    else return false;
    return true;
  }

  /**
   * @param {(cell: string) => string} describe
   * @param {string | null} selected
   */
  name(describe, selected) {
    for (const [cell, tile] of this.#tiles) {
      const label = describe(cell);
      if (tile.getAttribute("aria-label") !== label) tile.setAttribute("aria-label", label);
      if (cell === selected) tile.setAttribute("aria-selected", "true");
      else tile.removeAttribute("aria-selected");
    }
  }

  /** @param {string} cell */
  #tile(cell) {
    const roles = { role: "gridcell", tabindex: "-1", "data-cell": cell, onfocus: () => this.moveTo(cell, false) };
    const tile = s("path", { d: this.#geometry.tiles([cell]) }, roles);
    this.#tiles.set(cell, tile);
    return tile;
  }
}
