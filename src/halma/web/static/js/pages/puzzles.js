/** The gallery of puzzles, by grade. */

import { get } from "../api.js";
import { thumbnail } from "../board/drawing.js";
import { bestOf, countersOn, puzzleShape } from "../puzzle/facts.js";
import { choices } from "../ui/controls.js";
import { fill, h, heading } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Page, Puzzle } from "../types.js" */

/** @type {Page} */
export async function page({ main }) {
  /** @type {Puzzle[]} */
  const puzzles = (await get("/puzzles")).puzzles;
  const sections = h("div");
  /** @param {string} family */
  function show(family) {
    const shown = puzzles.filter((puzzle) => !family || puzzle.family === family);
    const grades = [...new Set(shown.map(({ grade }) => grade))];
    const cards = (/** @type {string | null} */ grade) => shown.filter((puzzle) => puzzle.grade === grade).map(card);
    fill(sections, ...grades.map((grade) => h("section", h("h2", grade), h("div.cards.gallery", cards(grade)))));
  }
  show("");
  const rated = puzzles.filter(({ par }) => par !== null);
  const atPar = rated.filter((puzzle) => bestOf(puzzle) === puzzle.par).length;
  const families = choices(
    "Family",
    [
      ["", "All"],
      ["transfer", "Transfer"],
      ["capture", "Capture"],
    ],
    "",
    show,
  );
  fill(
    main,
    h(
      "div.page",
      h("div.title", heading("Puzzles"), families, h("a.button", { href: "/editor" }, icon("edit"), "Make your own")),
      h(
        "p.lead",
        `Par is the fewest moves possible, and each is proved. You have matched ${atPar} of ${rated.length}.`,
      ),
      sections,
    ),
  );
}

/** @param {Puzzle} puzzle */
function card(puzzle) {
  const { link, title, family, par, start, dirs, steps } = puzzle;
  const best = bestOf(puzzle);
  return h(
    "a.card.exhibit",
    { href: `/puzzle/${link}` },
    thumbnail(puzzleShape(puzzle), countersOn(start)),
    h("strong", title),
    h("small", family === "transfer" ? "Transfer" : "Capture", par !== null && ` · par ${par}`),
    h("small", [dirs < 8 && `${dirs} ways`, !steps && "hops only"].filter(Boolean).join(", ")),
    best !== null && (best === par ? h("span.badge.good", icon("check"), "At par") : h("span.badge", `Best ${best}`)),
  );
}
