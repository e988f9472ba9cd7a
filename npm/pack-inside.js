// Prints inside.js. Usage: node pack-inside.js GZIPPED_MODULE

import { readFileSync } from "node:fs";

const workerSource = readFileSync(new URL("./worker.js", import.meta.url), "utf8");
console.log(`export const workerSource = ${JSON.stringify(workerSource)};`);
console.log(`export const packedModule = "${readFileSync(process.argv[2], "base64")}";`);
