/** Talking to the server. */

/** The server's reason for saying no. Status 0 means that it did not answer. */
export class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {number} status
   */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }
}

const unreachable = () => new Refusal("the server does not answer; is halma still running?", 0);

/** @typedef {{ body?: object, token?: string, signal?: AbortSignal }} Options a file goes as it is, all else as JSON */

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 */
export async function request(method, path, { body, token, signal } = {}) {
  const response = await fetch(`/api${path}`, {
    method,
    signal,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Refusal(problem.detail, response.status);
}

/**
 * @param {string} path
 * @param {string} [token]
 */
export const get = async (path, token) => (await request("GET", path, { token })).json();

/**
 * @param {string} path
 * @param {object} [body]
 * @param {string} [token]
 */
export const post = async (path, body = {}, token) => (await request("POST", path, { body, token })).json();

/** @typedef {{ token?: string, onProgress?: (progress: any) => void, onWaiting?: () => void }} SearchOptions */

const GRACE_MS = 2500;

/** A search on the server. `result` is null if it was called off before it had anything. */
export class Search {
  #connection = new AbortController();
  #id = "";
  #isStopping = false;

  /**
   * @param {string} path
   * @param {object} body
   * @param {SearchOptions} [options] `onWaiting` hears that the kernel is still being loaded or compiled
   */
  constructor(path, body, options = {}) {
    /** @type {Promise<any>} */
    this.result = this.#run(path, body, options).catch((error) => {
      if (this.#isStopping) return null;
      throw error instanceof Refusal ? error : unreachable();
    });
  }

  /** End it with the best so far. */
  async stop() {
    this.#isStopping = true;
    setTimeout(() => this.abandon(), this.#id ? GRACE_MS : 0);
    if (this.#id) await request("DELETE", `/searches/${this.#id}`);
  }

  /** End it, and hear no more of it. */
  abandon() {
    this.#isStopping = true;
    this.#connection.abort();
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {SearchOptions} options
   */
  async #run(path, body, { token, onProgress, onWaiting }) {
    const { signal } = this.#connection;
    let last = null;
    for await (const event of events(await request("POST", path, { body, token, signal }))) {
      signal.throwIfAborted();
      if (event.id) this.#id = event.id;
      if (event.compiling) onWaiting?.();
      if (event.progress) onProgress?.(event.progress);
      last = event;
    }
    signal.throwIfAborted();
    if (last?.result) return last.result;
    throw last?.error ? new Refusal(last.error, 422) : unreachable();
  }
}

/** @param {Response} response */
async function* events(response) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines.map((line) => JSON.parse(line));
  }
}
