/** Setting up a position, to analyse, play from or share. */

import { post } from "../api.js";
import { Board } from "../board/board.js";
import { useBrush } from "../board/brush.js";
import { seatIcon, shapeOf } from "../board/drawing.js";
import { newGame } from "../game/new-game.js";
import { countersOf, positionPath, positionText } from "../notation.js";
import { button, choices, field, select, tool } from "../ui/controls.js";
import { shareLink } from "../ui/dialogs.js";
import { fill, h, heading } from "../ui/dom.js";
import { announce } from "../ui/notices.js";
import { colour } from "../words.js";

/** @import { Page, Position, Site } from "../types.js" */

/**
 * @param {string} rules
 * @param {string | null} [position]
 * @returns {Promise<Position>}
 */
const checked = (rules, position) => post("/analysis/position", { rules, position });

/** @type {Page} */
export async function page({ main, site, query }) {
  show(main, site, await checked(query.get("rules") ?? "halma", query.get("position")));
}

/**
 * @param {HTMLElement} main
 * @param {Site} site
 * @param {Position} first
 */
function show(main, site, first) {
  const rules = first.board;
  const seats = Object.keys(rules.homes);
  const board = new Board(shapeOf(rules));
  const tally = h("small");
  const mover = select(
    seats.map((seat) => [seat, colour(seat)]),
    first.mover,
    { onchange: () => edit() },
  );
  const turn = h("input", { type: "number", min: 1, max: 100000, value: first.turn, oninput: () => edit() });
  const text = h("input", {
    type: "text",
    spellcheck: "false",
    onchange: async () => load(await checked(rules.name, text.value)),
  });
  let brush = "A";

  function edit(counters = board.pieces.counters) {
    board.show(counters);
    text.value = positionText(counters, rules.size, mover.value, turn.value);
    const owners = [...counters.values()];
    tally.textContent = seats
      .map((seat) => `${colour(seat)} ${owners.filter((owner) => owner === seat).length}`)
      .join(" · ");
  }

  /** @param {Position} position */
  function load(position) {
    [mover.value, turn.value] = [position.mover, String(position.turn)];
    edit(countersOf(position.position));
  }

  useBrush(
    board,
    (cell) => board.pieces.counters.get(cell) === brush,
    (cell, isOn) => {
      const { counters } = board.pieces;
      if (isOn) counters.set(cell, brush);
      else counters.delete(cell);
      announce(`${cell}: ${isOn ? colour(brush) : "empty"}.`);
      edit(counters);
    },
  );

  /** @param {(position: string) => unknown} action runs only if the server accepts the position */
  const withPosition = (action) => async () => {
    const { position } = await checked(rules.name, text.value);
    history.replaceState(null, "", positionPath("setup", rules.name, position));
    action(position);
  };
  const analysis = (/** @type {string} */ position) => positionPath("analysis", rules.name, position);
  const known = [...new Map([...site.presets, rules].map(({ name, title }) => [name, title]))];
  const preset = select(known, rules.name, { onchange: () => changeRules() });
  async function changeRules() {
    show(main, site, await checked(preset.value));
    main.querySelector("select")?.focus();
  }
  const palette = choices(
    "Counter to place",
    seats.map((seat) => [seat, seatIcon(seat), colour(seat)]),
    brush,
    (seat) => (brush = seat),
  );

  const panel = h(
    "div.panel",
    h("div.status", heading("Set up a position"), tally),
    h(
      "div.stack.section",
      palette,
      h("p.note", "Click or drag to place counters, and again to remove them."),
      field("Rules", preset),
      h("div.beside", field("To move", mover), field("Turn", turn)),
      field("Position", text),
      h(
        "div.buttons",
        site.owner &&
          button(
            ".button",
            withPosition((position) => newGame(site, { rules, position })),
            "Play from here",
          ),
        button(
          ".button.primary",
          withPosition((position) => location.assign(analysis(position))),
          "Analyse",
        ),
      ),
    ),
    h(
      "div.tools",
      tool("restart", "Start", async () => load(await checked(rules.name))),
      tool("trash", "Clear", () => edit(new Map())),
      tool("turn", "Turn", () => board.turn()),
      tool(
        "link",
        "Share",
        withPosition((position) => shareLink(site, "Share this position", analysis(position))),
      ),
    ),
  );
  fill(main, h("div.stage", h("div.board-box", board.element), panel));
  load(first);
}
