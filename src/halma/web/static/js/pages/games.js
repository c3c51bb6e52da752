/** The owner's past games, and importing records. */

import { get, post, request } from "../api.js";
import { forgetGame } from "../game/seats.js";
import { gameCard } from "../game/summary.js";
import { button, iconButton } from "../ui/controls.js";
import { askForFile, confirmed } from "../ui/dialogs.js";
import { fill, h, heading } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/notices.js";
import { counted } from "../words.js";

/** @import { Page, Summary } from "../types.js" */

/** @type {Page} */
export async function page({ main }) {
  const list = h("ul.cards.games");
  const empty = h("p.card.empty", "No games yet. ", h("a", { href: "/" }, "Play one"), ", or import a record.");
  /** @type {number | null} */
  let next = null;

  async function load() {
    const answer = await get(next ? `/games?before=${next}` : "/games");
    if (!next) list.replaceChildren();
    list.append(...answer.games.map(row));
    next = answer.next;
    more.hidden = !next;
  }

  const importGames = () =>
    askForFile("Import games", '[Rules "halma8"]\n\n1. c1-c3 f8-f6', async (file) => {
      const { ids } = await post("/records", file);
      next = null;
      await load();
      setTimeout(() => toast(`${counted(ids.length, "game")} imported`));
    });

  const more = button(".button.more", load, "Older games");
  await load();
  const title = h("div.title", heading("Games"), button(".button", importGames, icon("upload"), "Import"));
  fill(main, h("div.page", title, list, empty, more));
}

/** @param {Summary} game */
function row(game) {
  async function remove() {
    if (!(await confirmed("Delete this game?", "It cannot be brought back, and its links stop working.", "Delete")))
      return;
    await request("DELETE", `/games/${game.id}`);
    forgetGame(game.id);
    item.remove();
  }
  /** @param {string} label */
  const named = (label) => ({ title: label, "aria-label": label });
  const item = h(
    "li",
    gameCard(game),
    h(
      "div.row-tools",
      h("a.icon-button", { href: `/analysis?game=${game.id}` }, named("Analyse"), icon("analyse")),
      h(
        "a.icon-button",
        { href: `/api/games/${game.id}/record`, download: "" },
        named("Export record"),
        icon("download"),
      ),
      iconButton("trash", "Delete", remove),
    ),
  );
  return item;
}
