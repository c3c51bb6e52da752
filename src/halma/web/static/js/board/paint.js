/** A proof's colouring or weights, painted on the cells. Each has its number too, so colour is never alone. */

import { s } from "../ui/dom.js";

/** @import { Counters, Invariant } from "../types.js" */
/** @import { Geometry } from "./geometry.js" */

const CLASS_COLOURS = ["#f7f0df", "#f2c14e", "#8ec5ea", "#93d3a2", "#e3a5d0"];

/** @param {Invariant} invariant */
export const isWeights = ({ kind }) => /pagoda|weight/.test(kind);

/**
 * @param {Geometry} geometry
 * @param {Invariant} invariant
 * @param {Counters} counters
 */
export function paint(geometry, invariant, counters) {
  const entries = Object.entries(invariant.values).filter(([cell]) => geometry.cells.has(cell));
  const greatest = Math.max(1, ...entries.map(([, value]) => Math.abs(value)));
  /** @param {number} value */
  function shade(value) {
    if (!isWeights(invariant)) return CLASS_COLOURS[Math.abs(value) % CLASS_COLOURS.length];
    return `hsl(${value < 0 ? 205 : 38} 85% ${96 - 36 * Math.sqrt(Math.abs(value) / greatest)}%)`;
  }
  const colours = entries.map(([cell, value]) => s("rect", geometry.square(cell), { fill: shade(value) }));
  const borders = geometry.shape.regions.map(({ cells, seat }) =>
    s(`g.region.seat-${seat}`, s("path.border", { d: geometry.outline(cells) })),
  );
  const numbers = entries.map(([cell, value]) => {
    const size = Math.min(15, 42 / String(value).length);
    return s(counters.has(cell) ? "text.on-counter" : "text", geometry.centre(cell), { "font-size": size }, `${value}`);
  });
  return { colours: s("g", s("g.paint", colours), borders), numbers: s("g.numbers", numbers) };
}
