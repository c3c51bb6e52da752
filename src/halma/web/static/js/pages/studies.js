/** A visitor's studies, other than those of their own games. */

import { get, request } from "../api.js";
import { gameThumbnail } from "../board/drawing.js";
import { remember } from "../memory.js";
import { iconButton } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { fill, h, heading, removeItem } from "../ui/dom.js";
import { counted, moment } from "../words.js";

/** @import { Page, Rules } from "../types.js" */

/** @type {Page} */
export async function page({ main }) {
  const { studies } = await get("/studies");
  fill(
    main,
    h(
      "div.page",
      h("div.title", heading("Studies"), h("a.button", { href: "/analysis" }, "New study")),
      h(
        "p.lead",
        "What you try on the analysis board is kept here. The analysis of your own game stays with the game.",
      ),
      h("ul.cards.games", studies.map(row)),
      h("p.card.empty", "No studies yet."),
    ),
  );
}

/** @param {{ id: string, title: string, board: Rules, position: string, plies: number, updated: number }} study */
function row({ id, title, board, position, plies, updated }) {
  async function remove() {
    if (!(await confirmed("Delete this study?", "It cannot be brought back, and its link stops working.", "Delete")))
      return;
    await request("DELETE", `/studies/${id}`);
    remember(`unsaved.${id}`, null);
    removeItem(item);
  }
  const facts = h("span", `${board.title} · ${counted(plies, "move")}`);
  const lines = h("span.lines", h("strong", h("bdi", title || "Untitled study")), facts, h("small", moment(updated)));
  const item = h(
    "li",
    h("a.game-card", { href: `/analysis?study=${id}` }, gameThumbnail(board, position), lines),
    h("div.row-tools", iconButton("trash", "Delete", remove)),
  );
  return item;
}
