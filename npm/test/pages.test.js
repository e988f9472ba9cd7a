// The example page, and the report of `crownhead analyse`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { inBrowsers, PATIENCE, PHONE } from "./browsers.js";

const BOTH = ["Chromium", "Firefox"];
const EXAMPLE = "/node_modules/crownhead/example.html";

const BLUNDER = '[FEN "B:W22,28,29,32:B1,4,5,10"] 1. 5-9 (4-8 28-24 (32-27)) 28-24 2. 10-15 22-18 3. 15x22 1-0';
const games = [
  '[Black "Ann"] [White "Bob"] 11-15 23-19 8-11 22-17 *',
  `[Black "Zoë O’Hara"] [White "<b>Bob</b>"] ${BLUNDER}`,
  '[Black "Cy"] [White "Ann"] 9-13 *',
];
const flags = ["analyse", "-", "--depth", "4", "--option", "Eval=material", "--html", "-"];
writeFileSync("report.html", execFileSync(process.env.CROWNHEAD, flags, { input: games.join("\n") }));

const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1 && element.contains(middle);
  });

inBrowsers("the example page", BOTH, (tab) => {
  const square = (number) => tab.page.click(`#board button:nth-child(${number})`);
  const pieces = (side) =>
    tab.page.$$eval(`#board .${side}`, (all) => all.map((piece) => Number.parseInt(piece.parentNode.textContent, 10)));
  const analyse = async (fen) => {
    await tab.page.$eval("#fen", (input, fen) => Object.assign(input, { value: fen }) && null, fen);
    await tab.page.click("[type=submit]");
  };

  test("plays a game on a phone, with a hint and undo", PATIENCE, async () => {
    await tab.resize(PHONE);
    await tab.visit(EXAMPLE);
    await tab.waitFor("#status", /^Black to move/);
    assert.ok((await isInView(tab.page, "#board")) && (await isInView(tab.page, "#hint")));
    const start = await pieces("W");
    for (const number of [21, 11, 15]) await square(number);
    await tab.page.waitForFunction(() => document.querySelector("#board .last .W"));
    assert.ok((await pieces("B")).includes(15));
    await tab.page.click("#hint");
    await tab.waitFor("#score", /^Hint: \d+[-x]\d+/);
    await tab.page.click("#undo");
    await tab.page.waitForFunction(() => !document.querySelector("#board .last"));
    assert.deepEqual(await pieces("W"), start);
  });

  test("analyses a position, says that it is searching, and shows a refusal as text", PATIENCE, async () => {
    await analyse("B:W13,19,20,22,24,31:B3,5,8,11,12,K14");
    await tab.waitFor("#score", /^Depth \d\d, Black to move/);
    assert.equal(await tab.text("#status"), "Analysing…");
    await tab.page.click("#stop");
    await tab.waitFor("#status", /^Black to move/);
    await analyse("B:WK2:BK1,K14");
    await tab.waitFor("#score", /wins in 4/);
    await analyse("B:WK32:BK1");
    await tab.waitFor("#score", /proven draw/);
    await analyse("<b>x</b>");
    await tab.waitFor("#error", /<b>x<\/b>/);
    assert.deepEqual(await pieces("B"), []);
    await analyse("B:W14,23:B9");
    await tab.waitFor("#score", /wins in 1/);
    for (const number of [9, 27]) await square(number);
    await tab.waitFor("#status", /Black has won/);
  });

  test("says so if it cannot load", PATIENCE, async () => {
    await tab.visit(`/missing${EXAMPLE}`);
    await tab.waitFor("#error", /cannot load inside\.js/);
  });
});

inBrowsers("the report", BOTH, (tab) => {
  const shown = () =>
    tab.page.evaluate(() => {
      const [heading, list] = ["#heading", "#games"].map((selector) => document.querySelector(selector));
      return [heading.textContent.slice(0, 6), list.selectedOptions[0].text.slice(0, 6), location.hash];
    });
  const press = async (...keys) => {
    for (const key of keys) await tab.page.keyboard.press(key);
  };

  test("finds a player, and keeps its place in the address, through Back and a reload", PATIENCE, async () => {
    await tab.visit("/report.html");
    await press("ArrowRight", "ArrowRight");
    await tab.page.type("#search", "ohara zoe");
    assert.equal(await tab.text("#found"), "1 of 3 games");
    await press("Enter");
    await tab.page.click("#conclusions .link");
    assert.deepEqual(await shown(), ["Game 2", "Game 2", "#game=2&ply=4"]);
    assert.match(await tab.text("#heading"), /<b>Bob<\/b>/);
    await tab.page.evaluate(() => history.back());
    await tab.waitFor("#heading", /^Game 1/);
    assert.deepEqual(await shown(), ["Game 1", "Game 1", "#game=1&ply=2"]);
    await tab.visit("/");
    await tab.visit("/report.html#game=2&ply=1&line=0.1.0.0");
    assert.equal(await tab.text("#fen"), "B:W22,27,28,29:B1,5,8,10");
    await tab.visit("/report.html#game=9&ply=x&line=-1");
    await tab.waitFor("#heading", /^Game 1/);
  });

  test("keeps the board in view beside the line that is followed, in any window", PATIENCE, async () => {
    for (const size of [PHONE, { width: 700, height: 320 }, { width: 1280, height: 800 }]) {
      await tab.resize(size);
      await tab.visit("/");
      await tab.visit("/report.html#game=2&ply=4");
      assert.match(await tab.text("#detail"), /Black to move.*engine's opinion.*Better.*It allows/);
      await press("ArrowDown", "ArrowRight", "End");
      assert.match((await shown())[2], /^#game=2&ply=4&line=0\.\d+$/);
      for (const selector of ["#board", "#forward", "[aria-current]"]) {
        assert.ok(await isInView(tab.page, selector), `${selector} at ${size.width}`);
      }
      await press("ArrowDown");
      assert.equal((await shown())[2], "#game=2&ply=4&line=1.0");
      await press("ArrowUp");
      assert.equal((await shown())[2], "#game=2&ply=4");
    }
  });
});
