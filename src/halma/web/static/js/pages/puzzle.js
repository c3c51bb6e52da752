/** One puzzle, to solve. */

import { get, post } from "../api.js";
import { keyHelp } from "../board/picker.js";
import { recall, remember } from "../memory.js";
import { routeOf } from "../notation.js";
import { PuzzleAttempt } from "../puzzle/attempt.js";
import { bestOf, noteBest, task, verdict } from "../puzzle/facts.js";
import { SolverPanel } from "../puzzle/solver.js";
import { button, entry, tool } from "../ui/controls.js";
import { shareLink } from "../ui/dialogs.js";
import { fill, h, heading, reveal } from "../ui/dom.js";
import { counted, spoken } from "../words.js";

/** @import { Page, Puzzle } from "../types.js" */

const HINT_SECONDS = 10;
const SOLUTION_SECONDS = 30;

/** @type {Page} */
export async function page({ main, site, argument }) {
  /** @type {[Puzzle, { puzzles: Puzzle[] }]} */
  const [puzzle, { puzzles }] = await Promise.all([get(`/puzzles/${encodeURIComponent(argument)}`), get("/puzzles")]);
  const next = puzzle.grade && puzzles[puzzles.findIndex(({ link }) => link === puzzle.link) + 1];
  const attempt = new PuzzleAttempt(puzzle);
  const solver = new SolverPanel(attempt.board);
  const figures = h("dl.figures");
  const moves = h("ol.steps", { tabindex: "0", "aria-label": "Moves" });
  const tools = {
    undo: tool("undo", "Undo", () => attempt.undo()),
    restart: tool("restart", "Restart", () => attempt.restart()),
    hint: tool("hint", "Hint", () => hint(attempt, solver)),
    solution: tool("play", "Solution", () => solution(attempt, solver)),
    share: tool("link", "Share", () => shareLink(site, "Share this puzzle", `/puzzle/${puzzle.link}`)),
  };
  const saved = `attempt.${puzzle.link}`;
  const stop = button(".button", () => attempt.stop(), "Stop here");

  attempt.onChange = () => {
    const { state, isOwn } = attempt;
    const count = state.moves.length;
    if (state.solved && isOwn) noteBest(puzzle, count, site.owner);
    remember(saved, state.solved ? null : { moves: state.moves, isOwn }, "sessionStorage");
    fill(figures, figure("Moves", count), figure("Par", puzzle.par), figure("Your best", bestOf(puzzle)));
    fill(moves, ...state.moves.map((move) => h("li", move)));
    reveal(moves, moves.querySelector("li:last-child"));
    tools.undo.disabled = tools.restart.disabled = !count;
    tools.hint.disabled = state.solved || attempt.isPlayingOut;
    if (attempt.isPlayingOut) {
      if (!stop.isConnected) solver.say("Playing out the solution.", h("div.buttons", stop));
      return;
    }
    solver.clear();
    const onward = next && h("div.buttons", h("a.button.primary", { href: `/puzzle/${next.link}` }, "Next puzzle"));
    const helped = !isOwn && h("p", "That was with the solver's help. Restart to set a best of your own.");
    if (state.solved) solver.say(verdict(count, puzzle.par), helped, onward);
    else if (!state.legal.length) solver.say("No move is left. Undo, or restart.");
  };

  const panel = h(
    "div.panel",
    h("div.status", heading(puzzle.title), h("small", puzzle.grade ?? "Not in the gallery")),
    [figures, h("div.tools", Object.values(tools)), solver.element],
    h("div.about", h("p", task(puzzle)), puzzle.note && h("p.note", puzzle.note)),
    moves,
    entry("Type a move", "Type a move, such as a1 c3", (text) => attempt.move(text)),
    h(
      "div.footer",
      h("a", { href: "/puzzles" }, "All puzzles"),
      h("a", { href: `/editor?puzzle=${puzzle.link}` }, "Open in the editor"),
    ),
  );
  const earlier = recall(saved, { moves: [], isOwn: true }, "sessionStorage");
  attempt.isOwn = earlier.isOwn;
  await attempt.goTo(earlier.moves);
  fill(main, h("div.stage", h("div.board-box", attempt.board.element, keyHelp()), panel));
  await post("/puzzles/prepare");
  // The editor sends its solution along in the address.
  if (location.hash) await attempt.playOut(location.hash.slice(1).split(","));
}

/**
 * @param {string} name
 * @param {number | null} value
 */
const figure = (name, value) => h("div", h("dt", name), h("dd", value ?? "–"));

/**
 * @param {PuzzleAttempt} attempt
 * @param {SolverPanel} solver
 */
async function hint(attempt, solver) {
  const { puzzle, state, board } = attempt;
  if (!attempt.plan) {
    const found = await solver.solve(puzzle.link, { moves: state.moves, time: HINT_SECONDS });
    if (!found) return;
    attempt.isOwn = false;
    if (found.status === "impossible" && found.certificate && state.moves.length) {
      return solver.prove("It cannot be done from here. Undo a move or more.", found.certificate);
    }
    if (!found.moves) return solver.explain(found);
    attempt.plan = found.moves;
  }
  const [move] = attempt.plan;
  board.mark({ arrows: [{ route: routeOf(move), kind: "best" }] });
  board.cursor.moveTo(routeOf(move)[0]);
  const rest = attempt.plan.length - 1;
  solver.say(
    `Try ${spoken(move)}.`,
    h("p", rest ? `${counted(rest, "more move")} will then do it.` : "That finishes it."),
  );
}

/**
 * @param {PuzzleAttempt} attempt
 * @param {SolverPanel} solver
 */
async function solution(attempt, solver) {
  attempt.stop();
  const found = await solver.solve(attempt.puzzle.link, { time: SOLUTION_SECONDS });
  if (!found) return;
  if (found.moves) return void attempt.playOut(found.moves);
  if (found.status === "impossible") await attempt.restart();
  solver.explain(found);
}
