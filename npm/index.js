/** @import { Input, Output } from "./worker.js" */

// Not an import, which bundlers for browsers would try to follow.
const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");

/** @type {typeof import("./index.d.ts").start} */
export async function start(onLine) {
  if (typeof onLine !== "function") throw new TypeError("start needs a function to call with each line");
  /** @type {"starting" | "open" | "closed"} */
  let state = "starting";
  const started = deferred();
  const ended = deferred();

  const worker = spawn((output) => {
    if (output.kind === "ready") {
      state = "open";
      started.resolve();
    } else if (output.kind === "line") {
      onLine(output.text);
    } else {
      const wasStarting = state === "starting";
      state = "closed";
      Promise.resolve(worker.terminate()).then(ended.resolve);
      if (output.kind === "ended") return;
      if (wasStarting) started.reject(new Error(`cannot start the engine: ${output.cause}`));
      else onLine(`info string error: the engine has failed: ${output.cause.replace(/\s+/g, " ")}`);
    }
  });
  await started.promise;

  return {
    send(command) {
      if (typeof command !== "string") throw new TypeError(`send needs a string, not ${typeof command}`);
      if (state !== "open") throw new Error("the engine has quit");
      worker.postMessage(command);
    },
    quit() {
      if (state === "open") worker.postMessage(null);
      state = "closed";
      return ended.promise;
    },
  };
}

/**
 * @param {(output: Output) => void} receive
 * @returns {{ postMessage(input: Input): void, terminate(): unknown }}
 */
function spawn(receive) {
  if (threads) {
    // The program's own flags, such as --input-type, may not suit a worker.
    return new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] })
      .on("message", receive)
      .on("error", (error) => receive({ kind: "failed", cause: String(error) }));
  }
  // Bundlers look for exactly this form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => receive({ kind: "failed", cause: event.message ?? "cannot load worker.js" });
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
