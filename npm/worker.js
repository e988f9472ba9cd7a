// Hosts the engine, whose side of these calls is in src/protocol/wasm.rs and src/system/wasm.rs.
//
// It imports and exports nothing, so that it also runs from a string.
//
// A worker gets messages only between tasks, and a static host gives no shared memory to look at instead. So the module
// is built with Binaryen's Asyncify, which can lift a search off the stack and later put it back just as it was.

/** @typedef {string | null} Input First the packed module, and then lines, or the end of input. */
/**
 * @typedef {{ kind: "ready" } | { kind: "line", text: string } | { kind: "ended" } | { kind: "failed", cause: string }} Output
 */
/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} run
 * @property {(bytes: number) => void} hear
 * @property {() => void} close
 * @property {(store: number) => void} asyncify_start_unwind
 * @property {() => void} asyncify_stop_unwind
 * @property {(store: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_rewind
 */

/** How long the engine works before it lets messages in, in milliseconds. */
const SLICE = 5;
const PAGE_BYTES = 1 << 16;
/** Room for the local variables of a suspended search. */
const STORE_PAGES = 32;

/** @type {NodeJS.Process["getBuiltinModule"] | undefined} Undefined in a browser. */
const node = globalThis.process?.getBuiltinModule?.bind(process);
const port = /** @type {MessagePort} */ (/** @type {unknown} */ (node?.("node:worker_threads").parentPort ?? self));
/** @type {(output: Output) => void} */
const post = (output) => port.postMessage(output);

/** @type {(packed: string) => Promise<ArrayBuffer>} */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * Waits for a later task. A timer would be slowed to 4 ms, and Node serves one port for long before the next.
 * @returns {Promise<unknown>}
 */
function nextTask() {
  return new Promise((resolve) => {
    if (node) return setImmediate(resolve);
    alarm ??= new MessageChannel();
    alarm.port1.onmessage = resolve;
    alarm.port2.postMessage(null);
  });
}
/** @type {MessageChannel | undefined} */
let alarm;

/** @returns {Promise<void>} */
async function serve() {
  /** @type {Input[]} */
  const inputs = [];
  let input = new Uint8Array();
  let onInput = () => {};
  const nextInput = () => new Promise((resolve) => (onInput = () => resolve(null)));
  /** @type {Promise<unknown> | undefined} What the suspended engine waits for. */
  let wake;
  let sliceEnd = 0;

  /** @type {(address: number, length: number) => Uint8Array} Addresses come as signed numbers. */
  const bytesAt = (address, length) => new Uint8Array(engine.memory.buffer, address >>> 0, length);
  /** @type {(address: number, length: number) => string} */
  const textAt = (address, length) => new TextDecoder().decode(bytesAt(address, length));
  /** @type {(until: () => Promise<unknown>) => void} The call that suspends the engine comes again as it resumes. */
  const suspend = (until) => {
    if (wake) {
      engine.asyncify_stop_rewind();
      wake = undefined;
    } else {
      new Uint32Array(engine.memory.buffer, store, 2).set([store + 8, store + STORE_PAGES * PAGE_BYTES]);
      engine.asyncify_start_unwind(store);
      wake = until();
    }
  };

  const host = {
    milliseconds: () => performance.now(),
    admit_input() {
      if (wake || performance.now() > sliceEnd) suspend(nextTask);
    },
    await_input: () => suspend(nextInput),
    /** @type {(address: number) => void} */
    copy_input: (address) => bytesAt(address, input.length).set(input),
    /** @type {(address: number, length: number) => void} */
    say(address, length) {
      for (const text of textAt(address, length).split("\n")) post({ kind: "line", text });
    },
    /** @type {(address: number, length: number) => never} */
    fail(address, length) {
      throw new Error(textAt(address, length));
    },
  };
  port.addEventListener("message", (event) => {
    inputs.push(event.data);
    onInput();
  });
  await nextInput();
  const { instance } = await WebAssembly.instantiate(await unpack(inputs.shift() ?? ""), { host });
  const engine = /** @type {Exports} */ (instance.exports);
  const store = engine.memory.grow(STORE_PAGES) * PAGE_BYTES;

  post({ kind: "ready" });
  for (engine.run(); wake; engine.run()) {
    engine.asyncify_stop_unwind();
    await wake;
    for (const lines of inputs.splice(0)) {
      input = new TextEncoder().encode(lines ?? "");
      if (lines === null) engine.close();
      else engine.hear(input.length);
    }
    sliceEnd = performance.now() + SLICE;
    engine.asyncify_start_rewind(store);
  }
}

serve().then(
  () => post({ kind: "ended" }),
  (error) => post({ kind: "failed", cause: error instanceof Error ? error.message : String(error) }),
);
