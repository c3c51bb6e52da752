/** The dialog that sets up a game. */

import { seatIcon, shapeOf, thumbnail } from "../board/drawing.js";
import { recall, remember } from "../memory.js";
import { countersOf } from "../notation.js";
import { button, choices, field, select } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { colour } from "../words.js";
import { startGame } from "./seats.js";

/** @import { Rules, Site } from "../types.js" */

const LEVEL_NAMES = ["beginner", "casual", "club", "strong", "strongest"];

/** @param {number} level */
export const levelName = (level) => LEVEL_NAMES[level - 1];

export const usualLevel = () => recall("level", 2);

/**
 * @param {Site} site
 * @param {{ opponent?: string, rules?: Rules, position?: string }} [given] a position fixes the rules
 */
export function newGame(site, { opponent = `computer:${usualLevel()}`, rules, position } = {}) {
  let chosen = rules ?? site.presets.find(({ name }) => name === recall("preset", "")) ?? site.presets[0];
  const rows = [..."ABCD"].map((seat, index) => seatRow(site, seat, index ? opponent : "human"));
  const used = () => rows.slice(0, Object.keys(chosen.homes).length);
  const seats = h("div.stack");
  const options = h("input", { type: "text", placeholder: "classic, or size=9,yard=4321,dirs=6", spellcheck: "false" });
  const showSeats = () => fill(seats, ...used().map(({ element }) => element));

  /** @param {string} name */
  function choose(name) {
    chosen = site.presets.find((preset) => preset.name === name) ?? chosen;
    remember("preset", name);
    showSeats();
  }

  const start = () =>
    startGame({
      rules: [chosen.name, options.value].filter(Boolean).join(","),
      position,
      seats: used().map(({ kind }) => kind.value),
      names: used().map(({ name }) => (name.hidden ? "" : name.value)),
    });

  const presets = choices("Rules", site.presets.map(presetCard), chosen.name, choose);
  presets.classList.add("presets");
  showSeats();
  dialog(
    position ? "Play from this position" : "New game",
    !position && presets,
    seats,
    !position && h("details", h("summary", "More options"), field("Options of the rules", options)),
    h("div.buttons", button(".button.primary", start, "Start the game")),
  ).classList.toggle("wide", !position);
}

/**
 * @param {Rules} rules
 * @returns {[string, ...Element[]]}
 */
const presetCard = (rules) => [
  rules.name,
  thumbnail(shapeOf(rules), countersOf(rules.start)),
  h("span", h("strong", rules.title), h("small", rules.summary)),
];

/**
 * @param {Site} site
 * @param {string} seat
 * @param {string} value
 */
function seatRow(site, seat, value) {
  /** @type {[string, string][]} */
  const computers = site.levels.map((level) => [`computer:${level}`, `Computer ${level}, ${levelName(level)}`]);
  const name = h("input", { type: "text", maxlength: 60, placeholder: "Name", "aria-label": `${colour(seat)}'s name` });
  const onchange = () => (name.hidden = kind.value.startsWith("computer"));
  const kind = select([["human", "Human, on this screen"], ["friend", "Friend, by link"], ...computers], value, {
    "aria-label": `${colour(seat)}'s player`,
    onchange,
  });
  onchange();
  return { kind, name, element: h("div.seat-row", h("span", seatIcon(seat), colour(seat)), kind, name) };
}
