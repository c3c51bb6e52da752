/** Following a game as it is played. The server sends the whole game each time, so a gap loses nothing. */

/** @import { Game } from "../types.js" */

const GONE = 4404;
const SILENCE_MS = 15_000; // three of the server's heartbeats
const RETRY_MS = [300, 1000, 1000, 2000, 4000];

/**
 * @param {string} id
 * @param {(game: Game) => void} onGame
 * @param {(state: "live" | "lost" | "gone") => void} onState
 */
export function follow(id, onGame, onState) {
  let failures = 0;

  function connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/games/${id}/live`);
    let watchdog = setTimeout(drop, SILENCE_MS);

    /** @param {CloseEvent} [event] */
    function drop(event) {
      clearTimeout(watchdog);
      socket.onclose = socket.onmessage = null;
      socket.close();
      if (event?.code === GONE) return onState("gone");
      onState("lost");
      setTimeout(connect, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
    }

    socket.onclose = drop;
    socket.onmessage = ({ data }) => {
      clearTimeout(watchdog);
      watchdog = setTimeout(drop, SILENCE_MS);
      failures = 0;
      onState("live");
      const game = JSON.parse(data);
      if (game.id) onGame(game);
    };
  }

  connect();
}
