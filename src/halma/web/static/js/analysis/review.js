/** The engine's review of the main line: a graph of who is ahead, and the costly moves. */

import { Search } from "../api.js";
import { seatIcon } from "../board/drawing.js";
import { brief } from "../notation.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { colour, spoken } from "../words.js";
import { graph } from "./graph.js";

/** @import { Verdict } from "../types.js" */
/** @import { Study } from "./study.js" */
/** @import { Node } from "./tree.js" */

const MOST_LISTED = 10;

export class Review {
  #study;
  #caption = h("small");
  #graph = h("div.graph");
  #costly = h("div.costly");
  #start = button(".button", () => this.run(), "Review the game");
  #stop = button(".button", () => this.#search?.stop(), "Stop");
  /** @type {Search | null} */
  #search = null;
  #listed = "";

  /**
   * @param {Study} study
   * @param {() => void} onVerdict
   */
  constructor(study, onVerdict) {
    this.#study = study;
    this.onVerdict = onVerdict;
    const head = h("div.title", h("div", h("h2", "Who is ahead"), this.#caption), this.#start, this.#stop);
    this.element = h("section.card.review", head, this.#graph, this.#costly);
  }

  async run() {
    const { root, rules } = this.#study;
    const nodes = root.line;
    /** @param {Verdict} verdict */
    const onProgress = (verdict) => {
      nodes[verdict.ply - 1].verdict = verdict;
      this.onVerdict();
    };
    const body = { rules: rules.name, position: root.ply.position, moves: nodes.map(({ ply }) => ply.move) };
    this.#search = new Search("/analysis/review", body, { onProgress });
    this.update();
    try {
      await this.#search.result;
    } finally {
      this.#search = null;
      this.update();
    }
  }

  update() {
    const nodes = this.#study.root.line;
    const judged = nodes.filter(({ verdict }) => verdict);
    const costly = judged.filter(({ verdict }) => verdict?.mark);
    this.element.hidden = !nodes.length;
    this.#start.hidden = Boolean(this.#search) || judged.length === nodes.length;
    this.#stop.hidden = !this.#search;
    const found = judged.length
      ? `Costly moves: ${costly.length || "none"}${costly.length > MOST_LISTED ? ", the worst below" : ""}`
      : "The engine judges each move in turn.";
    this.#caption.textContent = this.#search ? `Judging ply ${judged.length + 1} of ${nodes.length}…` : found;
    fill(this.#graph, judged.length > 0 && graph(this.#study));
    const worst = costly.toSorted((a, b) => (b.verdict?.loss ?? 0) - (a.verdict?.loss ?? 0)).slice(0, MOST_LISTED);
    const chips = costly.filter((node) => worst.includes(node));
    const listed = String(chips.map(({ ply }) => ply.position));
    if (listed !== this.#listed)
      fill(
        this.#costly,
        chips.map((node) => this.#chip(node)),
      );
    this.#listed = listed;
  }

  /** @param {Node} node */
  #chip(node) {
    const { move, seat, turn } = node.ply;
    const { mark = "", best = "", loss = 0 } = node.verdict ?? {};
    const title = `Turn ${turn}, ${colour(seat)}: ${spoken(move)} ${costInWords(loss)}; ${brief(best)} was better`;
    const roles = { type: "button", title, onclick: () => this.#study.goTo(node) };
    return h("button.chip", roles, seatIcon(seat), `${turn}. ${brief(move)}`, h(markKind(mark), mark));
  }
}

/** @param {string} mark */
export const markKind = (mark) => (mark === "??" ? "span.mark.blunder" : "span.mark");

/** @param {number} loss */
export const costInWords = (loss) => (loss > 50 ? "changed the result" : `cost ${loss.toFixed(1)} moves`);
