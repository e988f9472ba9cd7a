export { open } from "./open.js";
export { start } from "./start.js";
