/** Editing a board: a click switches one cell, and a drag does the same to every cell that it crosses. */

/** @import { Board } from "./board.js" */

/**
 * @param {Board} board
 * @param {(cell: string) => boolean} isOn
 * @param {(cell: string, on: boolean) => void} set
 */
export function useBrush(board, isOn, set) {
  let isAdding = true;
  board.element.classList.add("pointing");
  board.handler = {
    choose: (cell) => set(cell, !isOn(cell)),
    grab(cell) {
      isAdding = !isOn(cell);
      return true;
    },
    drag(from, point) {
      for (const cell of [from, board.geometry.cellUnder(point)]) {
        if (cell && isOn(cell) !== isAdding) set(cell, isAdding);
      }
    },
  };
}
