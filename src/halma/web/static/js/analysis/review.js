/** The engine's review of the main line: a graph of who is ahead, and the costly moves. */

import { Search } from "../api.js";
import { seatIcon } from "../board/drawing.js";
import { brief } from "../notation.js";
import { button } from "../ui/controls.js";
import { fill, h, s } from "../ui/dom.js";
import { colour, spoken } from "../words.js";
import { forFirstSide } from "./scores.js";

/** @import { Verdict } from "../types.js" */
/** @import { Study } from "./study.js" */
/** @import { Node } from "./tree.js" */

const [WIDTH, HEIGHT] = [720, 120];
const SMALLEST_RANGE = 2;
const LARGEST_RANGE = 12;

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
    const found = judged.length ? `Costly moves: ${costly.length || "none"}` : "The engine judges each move in turn.";
    this.#caption.textContent = this.#search ? `Judging ply ${judged.length + 1} of ${nodes.length}…` : found;
    fill(this.#graph, judged.length > 0 && this.#plot(nodes));
    const listed = String(costly.map(({ ply }) => ply.position));
    if (listed !== this.#listed)
      fill(
        this.#costly,
        costly.map((node) => this.#chip(node)),
      );
    this.#listed = listed;
  }

  /** @param {Node} node */
  #chip(node) {
    const { move, seat, turn } = node.ply;
    const { mark = "", best = "", loss = 0 } = node.verdict ?? {};
    const title = `Turn ${turn}, ${colour(seat)}: ${spoken(move)} ${costInWords(loss)}; ${brief(best)} was better`;
    const roles = { type: "button", title, "aria-label": title, onclick: () => this.#study.goTo(node) };
    return h("button.chip", roles, seatIcon(seat), `${turn}. ${brief(move)}`, h(markKind(mark), mark));
  }

  /** @param {Node[]} nodes */
  #plot(nodes) {
    const { rules, node: shown } = this.#study;
    const leads = nodes.flatMap(({ verdict, ply }, index) =>
      verdict ? [{ ...verdict, index, lead: forFirstSide(rules, ply.seat, verdict.score - verdict.loss) }] : [],
    );
    const range = Math.min(
      LARGEST_RANGE,
      Math.max(SMALLEST_RANGE, ...leads.map(({ lead }) => Math.ceil(Math.abs(lead)))),
    );
    const x = (/** @type {number} */ index) => ((index + 1) / nodes.length) * WIDTH;
    const y = (/** @type {number} */ lead) =>
      (HEIGHT / 2) * (1 - (0.92 * Math.max(-range, Math.min(range, lead))) / range);
    /** @param {typeof leads} some */
    const points = (some) => [`0,${HEIGHT / 2}`, ...some.map(({ index, lead }) => `${x(index)},${y(lead)}`)].join(" ");
    const area = `${points(leads)} ${x(leads[leads.length - 1].index)},${HEIGHT / 2}`;
    /** An inner `svg` clips the area to one side's half. */
    const half = (/** @type {string} */ side, /** @type {number} */ index) => {
      const box = { y: (index * HEIGHT) / 2, width: WIDTH, height: HEIGHT / 2 };
      return s(
        "svg",
        box,
        { viewBox: `0 ${box.y} ${WIDTH} ${box.height}` },
        s(`polygon.seat-${side[0]}`, { points: area }),
      );
    };
    const curve = (/** @type {string} */ seat) =>
      s(`polyline.seat-${seat}`, { points: points(leads.filter((each) => each.seat === seat)) });
    const hasTwoSides = rules.sides.length === 2;
    const picture = s(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", role: "img" },
      { "aria-label": "A graph of who is ahead after each ply" },
      rules.sides.map(hasTwoSides ? half : curve),
      s("path.axis", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      nodes.includes(shown) && s("path.now", { d: `M${x(nodes.indexOf(shown))} 0V${HEIGHT}` }),
      leads.filter(({ mark }) => mark).map(({ index, lead }) => s("path.slip", { d: `M${x(index)} ${y(lead)}h.01` })),
    );
    picture.addEventListener("pointerdown", ({ clientX }) => {
      const { left, width } = picture.getBoundingClientRect();
      this.#study.goTo(nodes[Math.round(((clientX - left) / width) * nodes.length) - 1] ?? this.#study.root);
    });
    const ends = hasTwoSides ? rules.sides.map((side) => `${colour(side)} +${range}`) : [`+${range}`, `−${range}`];
    return h("div", picture, h("small.upper", `${ends[0]} moves`), h("small.lower", `${ends[1]} moves`));
  }
}

/** @param {string} mark */
export const markKind = (mark) => (mark === "??" ? "span.mark.blunder" : "span.mark");

/** @param {number} loss */
export const costInWords = (loss) => (loss > 50 ? "changed the result" : `cost ${loss.toFixed(1)} moves`);
