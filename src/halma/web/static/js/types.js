/**
 * The shapes of what the server sends. Cells are names such as "c1", seats are letters, and a move is
 * its landings joined by hyphens.
 *
 * @typedef {Map<string, string>} Counters the seat of the counter on each taken cell
 *
 * @typedef {object} Rules
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {number} size
 * @property {Record<string, string[]>} homes
 * @property {Record<string, string[]>} targets
 * @property {string[]} sides
 * @property {string} start
 *
 * @typedef {object} Site
 * @property {boolean} owner
 * @property {boolean} engine_ready
 * @property {string | null} address_for_friends
 * @property {number} solve_seconds
 * @property {number[]} levels
 * @property {Rules[]} presets
 *
 * @typedef {(context: { main: HTMLElement, site: Site, argument: string, query: URLSearchParams }) => Promise<void>} Page
 *
 * @typedef {{ winners: string[], reason: string }} Outcome
 * @typedef {{ kind: string, level: number | null, name: string, resigned: boolean }} Player
 *
 * @typedef {object} Position
 * @property {string} rules
 * @property {Rules} board
 * @property {string} position
 * @property {string} mover
 * @property {number} turn
 * @property {string[]} legal
 * @property {Record<string, { in: number, counters: number }>} standing
 * @property {{ text: string, cells: string[] } | null} warning
 * @property {Outcome | null} outcome
 * @property {string | null} explanation
 *
 * @typedef {object} Sitting
 * @property {string} id
 * @property {number} version
 * @property {number} created
 * @property {Record<string, Player>} seats
 * @property {number} first_turn
 * @property {string[]} moves
 * @property {string} movers
 * @property {string[]} may_undo
 * @property {{ seat: string, waiting: string } | null} undo
 * @property {string | null} rematch
 *
 * @typedef {Position & Sitting} Game
 * @typedef {Pick<Game, "id" | "created" | "board" | "seats" | "position" | "turn" | "mover" | "outcome">} Summary
 *
 * @typedef {object} Ply
 * @property {string} move
 * @property {string} seat
 * @property {number} turn
 * @property {string} position
 * @property {string} mark
 * @property {string[]} comments
 * @property {Line[]} variations
 *
 * @typedef {{ comments: string[], plies: Ply[] }} Line
 * @typedef {{ rules: string, start: string, tags: Record<string, string>, title: string, line: Line }} GameRecord
 * @typedef {{ move: string, score: number, line: string[] }} Candidate
 * @typedef {{ ply: number, seat: string, move: string, best: string, loss: number, score: number, mark: string }} Verdict
 *
 * @typedef {object} Puzzle
 * @property {string} link
 * @property {string} title
 * @property {string | null} grade
 * @property {number | null} par
 * @property {string} note
 * @property {number | null} best
 * @property {string} family
 * @property {number} dirs
 * @property {boolean} steps
 * @property {number} width
 * @property {number} height
 * @property {string[]} cells
 * @property {string[]} start
 * @property {string[] | null} goal
 *
 * @typedef {object} Attempt
 * @property {string[]} moves
 * @property {string[]} counters
 * @property {string[]} legal
 * @property {string | null} chain the counter that may go on capturing in the same move
 * @property {boolean} solved
 * @property {string} [refused]
 *
 * @typedef {{ kind: string, values: Record<string, number> }} Invariant
 * @typedef {{ kind: string, explanation: string, invariants?: Invariant[] }} Certificate
 * @typedef {{ status: string, moves: string[] | null, lower_bound: number, certificate: Certificate | null }} Solution
 * @typedef {{ lower_bound: number, best: number | null, positions: number }} Bounds
 */

export {};
