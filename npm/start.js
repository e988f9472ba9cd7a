// The engine as lines in and lines out.

/** @import { Input, Output } from "./worker.js" */
/** @typedef {{ postMessage(input: Input): void, terminate(): unknown }} Thread */
/** @typedef {(source: string, receive: (output: Output) => void) => Thread} Spawn */

/** Starts the last line of an engine that has crashed. */
export const FAILURE = "info string error: the engine has failed: ";

const NO_WORKER = "cannot load worker.js; a content security policy needs worker-src blob: and 'wasm-unsafe-eval'";

// Not an import, which bundlers for browsers would try to follow.
const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** @type {typeof import("./index.d.ts").start} */
export async function start(onLine) {
  if (typeof onLine !== "function") throw new TypeError("start needs a function to call with each line");
  const { workerSource, packedModule } = await import("./inside.js").catch((error) => {
    throw new Error(`cannot start the engine: cannot load inside.js: ${error.message}`);
  });
  const ended = deferred();
  let isOpen = true;

  /** @type {(spawn: Spawn) => Promise<Thread>} */
  const launch = (spawn) =>
    new Promise((resolve, reject) => {
      let isReady = false;
      const thread = spawn(workerSource, (output) => {
        if (output.kind === "line") return onLine(output.text);
        if (output.kind === "ready") {
          isReady = true;
          return resolve(thread);
        }
        const gone = Promise.resolve(thread.terminate());
        const cause = output.kind === "failed" ? output.cause.replace(/\s+/g, " ") : "";
        if (!isReady) return reject(new Error(`cannot start the engine: ${cause}`));
        isOpen = false;
        gone.then(ended.resolve);
        if (cause) onLine(`${FAILURE}${cause}`);
      });
      thread.postMessage(packedModule);
    });
  // A page's security policy may forbid a worker from a blob, and allow one from the page's own origin.
  const worker = await (threads ? launch(inNode) : launch(fromBlob).catch(() => launch(fromFile)));

  return {
    send(command) {
      if (typeof command !== "string") throw new TypeError(`send needs a string, not ${typeof command}`);
      if (!isOpen) throw new Error("the engine has quit");
      worker.postMessage(command);
    },
    quit() {
      if (isOpen) worker.postMessage(null);
      isOpen = false;
      return ended.promise;
    },
  };
}

/** @type {Spawn} */
function inNode(source, receive) {
  // The program's own flags, such as --input-type, may not suit a worker.
  return new /** @type {NonNullable<typeof threads>} */ (threads).Worker(source, { eval: true, execArgv: [] })
    .on("message", receive)
    .on("error", (error) => receive({ kind: "failed", cause: String(error) }));
}

/** @type {Spawn} */
function fromBlob(source, receive) {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return heard(new Worker(url), (output) => {
    if (output.kind !== "line") URL.revokeObjectURL(url);
    receive(output);
  });
}

/** @type {Spawn} */
function fromFile(_, receive) {
  // Bundlers look for exactly this form, and esbuild warns of it outside a `try`.
  try {
    return heard(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }), receive);
  } catch {
    throw new Error(`cannot start the engine: ${NO_WORKER}`);
  }
}

/** @type {(worker: Worker, receive: (output: Output) => void) => Thread} */
function heard(worker, receive) {
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => receive({ kind: "failed", cause: event.message ?? NO_WORKER });
  return worker;
}

/** @returns {{ promise: Promise<void>, resolve(): void, reject(error: Error): void }} */
function deferred() {
  let settlers = { resolve() {}, reject(/** @type {Error} */ _) {} };
  /** @type {Promise<void>} */
  const promise = new Promise((resolve, reject) => {
    settlers = { resolve: () => resolve(), reject };
  });
  return { promise, ...settlers };
}
