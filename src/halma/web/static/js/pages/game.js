/** A game being played or watched. */

import { get } from "../api.js";
import { keyHelp } from "../board/picker.js";
import { follow } from "../game/live.js";
import { showMoves } from "../game/moves.js";
import { playersByEdge } from "../game/players.js";
import { Seats } from "../game/seats.js";
import { share } from "../game/sharing.js";
import { headline, notices } from "../game/status.js";
import { Table } from "../game/table.js";
import { remember } from "../memory.js";
import { entry, stepper, tool } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { fill, h, pause } from "../ui/dom.js";
import { toast } from "../ui/notices.js";
import { colour } from "../words.js";

/** @import { Page, Site } from "../types.js" */

const CONNECTION = {
  live: "",
  lost: "The connection is lost. The game is safe, and goes on when it is back.",
  gone: "This game has been deleted.",
};

/** @type {Page} */
export async function page({ main, site, argument }) {
  const game = await get(`/games/${encodeURIComponent(argument)}`);
  const table = new Table(game, await new Seats(game.id).load());
  const [top, bottom] = [h("div.players.far"), h("div.players.near")];
  const [title, detail, news] = [h("h1"), h("small"), h("div.notices")];
  const connection = h("p.notice.warning", { role: "status" });
  const moves = h("div.moves", { tabindex: "0", role: "group", "aria-label": "Moves" });
  const typed = entry("Type a move", "Type a move, such as d3 e4", (text) => table.move(text));
  const tools = toolsFor(site, table);

  table.onChange = () => {
    const { game, seats, isOurMove } = table;
    playersByEdge(table).forEach((players, edge) => fill([top, bottom][edge], players));
    title.textContent = headline(table);
    detail.textContent = `${game.board.title} · ${game.outcome ? "game over" : `turn ${game.turn}`}`;
    document.title = `${headline(table)} · Halma`;
    fill(news, notices(table, site));
    showMoves(moves, table);
    typed.hidden = !seats.own.size || Boolean(game.outcome);
    tools.undo.disabled = !table.seatToUndo || Boolean(game.undo);
    tools.hint.disabled = !isOurMove;
    tools.resign.disabled = typed.hidden;
  };

  const shown = () => table.past ?? table.game.moves.length;
  const steps = stepper({
    first: () => table.lookBack(0),
    previous: () => table.lookBack(shown() - 1),
    next: () => table.lookBack(shown() + 1),
    last: () => table.lookBack(Infinity),
  });
  const panel = h("div.panel", h("div.status", title, detail), [
    connection,
    news,
    h("div.tools", Object.values(tools)),
    moves,
    steps,
    typed,
  ]);
  fill(main, h("div.stage.with-players", top, h("div.board-box", table.board.element, keyHelp()), bottom, panel));
  table.onChange();

  follow(
    game.id,
    (newer) => table.receive(newer),
    (state) => (connection.textContent = CONNECTION[state]),
  );
  if (!site.owner) remember("visited", location.pathname + location.hash);
  addEventListener("hashchange", () => location.reload());
  if (table.seats.hasDeadLink) toast("This link no longer opens a seat, so you are watching; ask for a new one");
  if (table.seats.friends.size && !game.moves.length && isFirstVisit()) share(site, table);
  while (!site.engine_ready) {
    await pause(1000);
    site.engine_ready = (await get("/site").catch(() => site)).engine_ready;
    if (site.engine_ready) table.onChange();
  }
}

/** Whether the page was just reached from the dialog, and not by a reload or a rematch. */
function isFirstVisit() {
  const isFirst = !history.state?.seen && !document.referrer.includes("/game/");
  history.replaceState({ seen: true }, "");
  return isFirst;
}

/**
 * @param {Site} site
 * @param {Table} table
 */
function toolsFor(site, table) {
  async function undo() {
    const asking = table.seatToUndo;
    const { undo: request } = await table.act("undo", asking);
    // Whoever shares this screen has agreed already.
    for (const seat of request?.waiting ?? "") {
      if (table.seats.own.has(seat)) await table.act("undo/answer", seat, { accept: true });
    }
  }

  async function resign() {
    const seat = table.ourSeat ?? "";
    const humans = Object.values(table.game.seats).filter(({ kind }) => kind !== "computer");
    const goesOn = table.game.board.sides.length > 2 && humans.length > 1;
    const detail = goesOn ? "A computer takes the seat, and the others play on." : "This ends the game.";
    if (!(await confirmed(`Resign for ${colour(seat)}?`, detail, "Resign"))) return;
    await table.act("resign", seat);
    if (goesOn) table.seats.own.delete(seat);
    table.onChange();
  }

  function turn() {
    table.board.turn();
    table.onChange();
  }

  return {
    undo: tool("undo", "Undo", undo),
    hint: tool("hint", "Hint", () => table.hint()),
    resign: tool("flag", "Resign", resign),
    turn: tool("turn", "Turn", turn),
    share: tool("link", "Share", () => share(site, table)),
  };
}
