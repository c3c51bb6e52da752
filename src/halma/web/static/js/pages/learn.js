/** The lesson: three small puzzles on one screen, and how a game is won. */

import { post } from "../api.js";
import { routeOf } from "../notation.js";
import { PuzzleAttempt } from "../puzzle/attempt.js";
import { iconButton } from "../ui/controls.js";
import { fill, h, heading } from "../ui/dom.js";

/** @import { Page } from "../types.js" */

const LESSONS = [
  {
    title: "Step",
    text: "Move a counter to an empty cell beside it, in any of eight directions.",
    start: ".....\n.o...\n.....\n.....\n.....",
    goal: ".....\n.....\n..o..\n.....\n.....",
    move: "b2-c3",
  },
  {
    title: "Hop",
    text: "Or hop over one neighbour, of any colour, to the empty cell beyond. Nothing is captured.",
    start: ".....\n.o...\n..o..\n.....\n.....",
    goal: ".....\n.....\n..o..\n...o.\n.....",
    move: "b2-d4",
  },
  {
    title: "Chain",
    text: "Hop on as long as you like, turning as you go: it is all one move. Just click where it ends.",
    start: "oo...\n...o.\n.....\n....o\n.....",
    goal: ".o...\n...o.\n.....\n....o\n....o",
    move: "a1-c1-e3-e5",
  },
];

/** @type {Page} */
export async function page({ main }) {
  const lessons = await Promise.all(LESSONS.map(lesson));
  fill(
    main,
    h(
      "div.page",
      h("div.title", heading("How to play"), h("a.button.primary", { href: "/" }, "Go and play")),
      h(
        "p.lead",
        "Bring all your counters from your home to your target, the opposite corner. On your turn, move one.",
      ),
      h("div.cards", lessons),
      h(
        "p.note",
        "Steps and hops never mix in one move. Staying at home does not pay: a target that is full counts as reached if ",
        "one counter in it is yours, and there is a deadline for leaving, of which the page warns you in time.",
      ),
    ),
  );
}

/** @param {(typeof LESSONS)[number]} lesson */
async function lesson({ title, text, start, goal, move }) {
  const route = routeOf(move);
  const puzzle = await post("/puzzles", { family: "transfer", start, goal });
  // Only the cell to move to is marked, since the other counters are to stay where they are.
  const attempt = new PuzzleAttempt({ ...puzzle, goal: route.slice(-1) }, `${title}: board`);
  const prompt = h("strong", { role: "status" });
  attempt.isOwn = false;
  attempt.onChange = () => {
    const { solved, moves } = attempt.state;
    attempt.board.mark({ arrows: moves.length ? [] : [{ route, kind: "other" }] });
    const praise = moves.length === 1 ? "That's it!" : "There! Now try it in one move.";
    prompt.textContent = solved
      ? praise
      : moves.length
        ? "Not yet: start again."
        : `Try it: ${route[0]}, then ${route.at(-1)}`;
    prompt.classList.toggle("good", solved);
  };
  await attempt.goTo([]);
  const again = iconButton("restart", `${title}: start again`, () => attempt.goTo([]));
  return h("section.card.lesson", h("h2", title), h("p", text), attempt.board.element, h("div.beside", prompt, again));
}
