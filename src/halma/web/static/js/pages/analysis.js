/** The analysis board: of a stored game, of a linked position, or of a record. */

import { get, post, request } from "../api.js";
import { EngineLines } from "../analysis/lines.js";
import { showTree } from "../analysis/moves.js";
import { Review, costInWords } from "../analysis/review.js";
import { Study } from "../analysis/study.js";
import { keyHelp } from "../board/picker.js";
import { brief, positionPath } from "../notation.js";
import { button, download, entry, isKeyTaken, stepper, tool } from "../ui/controls.js";
import { askForFile, shareLink } from "../ui/dialogs.js";
import { fill, h, heading } from "../ui/dom.js";
import { colour, result } from "../words.js";

/** @import { GameRecord, Page, Site } from "../types.js" */

/** @type {Page} */
export async function page({ main, site, query }) {
  // What was explored survives a reload, in the entry of the browser's history.
  const kept = history.state;
  /** @type {GameRecord} */
  const record = kept?.record ?? (await recordFor(query));
  const study = new Study(record, await post("/analysis/position", { rules: record.rules, position: record.start }));
  const engine = new EngineLines(study);
  const moves = h("div.moves.tree", { tabindex: "0", role: "group", "aria-label": "Moves" });
  const review = new Review(study, showLine);
  const [state, remarks] = [h("small"), h("div.notices")];
  let saving = 0;

  function showLine() {
    showTree(moves, study);
    fill(remarks, remarksOn(study));
    review.update();
  }

  study.onChange = () => {
    const { position, rules } = study;
    const now =
      position &&
      (position.outcome ? result(position.outcome) : `turn ${position.turn}, ${colour(position.mover)} to move`);
    if (now) state.textContent = `${rules.title} · ${now}`;
    showLine();
    engine.update();
    clearTimeout(saving);
    const path = study.node.path.map((node) => node.siblings.indexOf(node));
    saving = setTimeout(() => history.replaceState({ record: study.record, path }, ""), 300);
  };

  const names = [..."ABCD"].map((seat) => record.tags[seat]).filter(Boolean);
  const panel = h(
    "div.panel",
    h("div.status", heading(names.join(" – ") || "Analysis"), state),
    [navigation(study), engine.element, moves, remarks],
    entry("Type a move", "Type a move, such as d3 e4", (text) => study.move(text)),
    toolsFor(site, study),
  );
  fill(main, h("div.stage.with-review", h("div.board-box", study.board.element, keyHelp()), panel, review.element));
  /** @type {number[]} */
  const path = kept?.path ?? [];
  study.goTo(
    path.reduce((node, child) => node.children[child], study.root),
    false,
  );
  addEventListener("popstate", () => location.reload());
  if (query.has("game") && study.root.children.length) await review.run();
}

/**
 * @param {URLSearchParams} query
 * @returns {Promise<GameRecord>}
 */
async function recordFor(query) {
  const game = query.get("game");
  if (game) return get(`/games/${encodeURIComponent(game)}/tree`);
  const asked = { rules: query.get("rules") ?? "halma", position: query.get("position") };
  const { rules, position } = await post("/analysis/position", asked);
  return { rules, start: position, tags: {}, title: "", line: { comments: [], plies: [] } };
}

/** @param {Study} study */
function navigation(study) {
  addEventListener("keydown", (event) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const { siblings } = study.node;
    if (!way || siblings.length < 2 || isKeyTaken(event)) return;
    event.preventDefault();
    study.goTo(siblings.at((siblings.indexOf(study.node) + way) % siblings.length));
  });
  return stepper({
    first: () => study.goTo(study.root),
    previous: () => study.goTo(study.node.parent),
    next: () => study.goTo(study.node.children[0]),
    last: () => study.goTo(study.node.line.at(-1)),
  });
}

/**
 * What there is to say of the move shown, and to do with it.
 * @param {Study} study
 */
function remarksOn(study) {
  const { node, position } = study;
  const { verdict, parent } = node;
  /** @param {string} move */
  function instead(move) {
    study.goTo(parent);
    return study.move(move);
  }
  function promote() {
    node.makeMainLine();
    study.goTo(node);
  }
  function remove() {
    node.remove();
    study.goTo(parent);
  }
  const better =
    verdict?.mark && button(".text-button", () => instead(verdict.best), `${brief(verdict.best)} was better`);
  const other = node.siblings[(node.siblings.indexOf(node) + 1) % node.siblings.length];
  return [
    verdict && better && h("p.notice.warning", `${brief(verdict.move)} ${costInWords(verdict.loss)}: `, better, "."),
    position?.explanation && h("p.notice", position.explanation),
    position?.warning && h("p.notice.warning", position.warning.text),
    position?.legal[0] === "pass" &&
      h(
        "div.notice",
        button(".button", () => study.move("pass"), "Pass, as there is no move"),
      ),
    parent &&
      h(
        "div.footer",
        other !== node && button(".text-button", () => study.goTo(other), "Next variation"),
        !node.isOnMainLine && button(".text-button", promote, "Make main line"),
        button(".text-button", remove, "Delete from here"),
      ),
  ];
}

/**
 * @param {Site} site
 * @param {Study} study
 */
function toolsFor(site, study) {
  /** @param {"analysis" | "setup"} name */
  const path = (name) => positionPath(name, study.rules.name, study.node.ply.position);
  const open = () =>
    askForFile("Open a record", '[Rules "halma8"]\n\n1. c1-c3 f8-f6', async (file) => {
      history.pushState({ record: await post("/records/read", file) }, "", "/analysis");
      location.reload();
    });
  const save = async () =>
    download("analysis.halma", await (await request("POST", "/records/write", { body: study.record })).blob());
  return h(
    "div.tools",
    tool("turn", "Turn", () => study.board.turn()),
    tool("edit", "Set up", () => location.assign(path("setup"))),
    tool("upload", "Import", open),
    tool("download", "Export", save),
    tool("link", "Share", () => shareLink(site, "Share this position", path("analysis"))),
  );
}
