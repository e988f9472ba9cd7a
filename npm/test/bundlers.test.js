// The package under Vite and esbuild, with no settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { inBrowsers, PATIENCE } from "./browsers.js";

const app = (show) => `import { open } from "crownhead";
open().then(async (engine) => {
  ${show}(await engine.play(await engine.game("B:WK2:BK1,K14"), { depth: 3 }));
  await engine.quit();
}).catch((error) => ${show}(error.message));`;

mkdirSync("app", { recursive: true });
writeFileSync("app/node.js", app("console.log"));
writeFileSync("app/page.js", app("document.body.append"));
writeFileSync("app/index.html", '<script type="module" src="./page.js"></script>');
writeFileSync("app/esbuild.html", '<script defer src="./bundle.js"></script>');

for (const [format, outfile] of Object.entries({ cjs: "app/out.cjs", esm: "app/out.mjs" })) {
  test(`esbuild for Node, as ${format}`, PATIENCE, async () => {
    const built = await esbuild.build({
      entryPoints: ["app/node.js"],
      bundle: true,
      platform: "node",
      format,
      outfile,
    });
    assert.deepEqual(built.warnings, []);
    assert.equal(execFileSync(process.execPath, [outfile], { encoding: "utf8" }), "14-18\n");
  });
}

inBrowsers("bundles", ["Chromium"], (tab) => {
  const answerAt = async (url) => {
    await tab.page.goto(url);
    await tab.waitFor("body", /\S/);
    return (await tab.text("body")).trim();
  };

  test("esbuild", PATIENCE, async () => {
    await esbuild.build({ entryPoints: ["app/page.js"], bundle: true, minify: true, outfile: "app/bundle.js" });
    assert.equal(await answerAt(`${tab.origin}/app/esbuild.html`), "14-18");
  });

  test("a build by Vite", PATIENCE, async () => {
    await vite.build({ root: "app", base: "./", logLevel: "error" });
    assert.equal(await answerAt(`${tab.origin}/app/dist/index.html`), "14-18");
  });

  test("Vite's development server", PATIENCE, async () => {
    const server = await vite.createServer({ root: "app", logLevel: "error", server: { host: "127.0.0.1" } });
    await server.listen();
    assert.equal(await answerAt(server.resolvedUrls.local[0]).finally(() => server.close()), "14-18");
  });
});
