// Chromium and Firefox, and a static server of the working folder with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, before, describe } from "node:test";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";

export const PATIENCE = { timeout: 300_000 };
export const PHONE = { width: 360, height: 640 };

const TYPES = { ".html": "text/html", ".js": "text/javascript" };
const POLICIES = {
  strict: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
  stricter: "default-src 'self'",
};

/** Under /missing/ and /cut/ it spoils the engine's file, and under /strict/ and /stricter/ it has a security policy. */
async function serve(request, response) {
  const [, mode, path] = new URL(request.url, "http://localhost").pathname.match(
    /^(?:\/(missing|cut|strict(?:er)?)(?=\/))?(.*)/,
  );
  let body = path === "/" ? "" : await readFile(`.${path}`).catch(() => undefined);
  if (path.endsWith("inside.js") && mode === "cut") body = body.subarray(0, 1e6);
  if (path.endsWith("inside.js") && mode === "missing") body = undefined;
  if (POLICIES[mode]) response.setHeader("Content-Security-Policy", POLICIES[mode]);
  response.writeHead(body === undefined ? 404 : 200, { "Content-Type": TYPES[extname(path)] ?? "text/html" }).end(body);
}

/** Puppeteer's own wait needs `eval`, which the report's security policy forbids. */
async function until(isSo, what) {
  for (const end = Date.now() + 60_000; !(await isSo().catch(() => false)); await setTimeout(20)) {
    if (Date.now() > end) throw new Error(`waited in vain for ${what}`);
  }
}

const LAUNCHES = {
  Chromium: {
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX },
};

/** Describes the tests of `body` once for each browser. They get a tab with `page`, `origin` and some short ways to use it. */
export function inBrowsers(title, names, body) {
  for (const name of names) {
    describe(`${title}, in ${name}`, () => {
      const server = createServer(serve);
      let browser;
      const tab = {
        visit: (path) => tab.page.goto(tab.origin + path),
        text: (selector) => tab.page.$eval(selector, (element) => element.textContent),
        waitFor: (selector, pattern) =>
          until(async () => pattern.test(await tab.text(selector)), `${selector} ${pattern}`),
        async resize(size) {
          // An older Firefox refuses the orientation that is sent with the size.
          await tab.page.setViewport(size).catch(() => {});
          await until(async () => (await tab.page.evaluate(() => innerWidth)) === size.width, "the new size");
        },
      };
      before(async () => {
        await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
        tab.origin = `http://127.0.0.1:${server.address().port}`;
        browser = await puppeteer.launch({ ...LAUNCHES[name], ...PATIENCE, protocolTimeout: PATIENCE.timeout });
        tab.page = await browser.newPage();
        tab.page.setDefaultTimeout(PATIENCE.timeout);
        await tab.visit("/");
      });
      after(async () => {
        await browser?.close();
        server.closeAllConnections();
        server.close();
      });
      body(tab, name);
    });
  }
}
