// `.ci/build-npm` writes inside.js. Every bundler follows an import, but each has its own way with other files.

/** The source of worker.js. */
export const workerSource: string;

/** The WebAssembly module, gzipped, in Base64. */
export const packedModule: string;
