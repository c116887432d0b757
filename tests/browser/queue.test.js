import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { assertFitsPhone, follow, phone, see, seeHeading, startChromium, startDemo, visit } from "./harness.js";

const widgets = "/repos/acme/widgets";
const settings = `merge: {method: push}
queue: {enabled: true, checks: [pull], lanes: {code: {paths: [src], checks: [pull]}}}
`;

describe("the queue", () => {
  let demo;
  let browser;
  before(async () => {
    [demo, browser] = await Promise.all([startDemo(), startChromium()]);
    await demo.api(`${widgets}/settings`, settings);
    await demo.order("/open Add springs", "/pass", "/open Add levers", "/pass", "/as carol");
    // Once #1 has moved main, the others' own CI no longer stands for their candidates.
    await demo.order("/pr 1", "/approve", '@mergebot merge -f "main must move"');
    await demo.order("/pr 2", "/approve", "@mergebot merge -p high", "/pr 3", "/approve", "@mergebot merge");
  });
  after(() => Promise.all([browser?.close(), demo?.stop()]));

  it("is drawn with what is tested with what, also on a phone", async () => {
    const drawn = async (page) => {
      await page.goto(`${widgets}/queue`);
      await page.getByRole("columnheader", { name: "B", exact: true }).waitFor();
      const row = (title) => page.getByRole("row", { name: title });
      assert.deepEqual(await row("Add springs").getByRole("cell").allTextContents(), ["running", "running"]);
      assert.deepEqual(await row("Add levers").getByRole("cell").allTextContents(), ["", "running"]);
      assert.match(await row("Add springs").innerText(), /High priority\s+Lane code/);
      await assertFitsPhone(page);
    };
    await visit(browser, demo.url, drawn, phone);
  });

  it("gives a queued PR its candidate's checks, and not its own green ones", () =>
    visit(browser, demo.url, async (page) => {
      await demo.order("/queue start");
      await page.goto(`${widgets}/pulls/3`);
      await seeHeading(page, "Number 2 in the queue");
      await see(page, "being tested on top of main, with #2");
      await see(page, "0 of 1 check done");
      const checks = await page.locator("#checks").textContent();
      assert.match(checks, /Checks of its candidate[^]*Pending[^]*pull \/ test/);
      assert.doesNotMatch(checks, /Passed/);
      await follow(page, "See what it is tested with");
      await seeHeading(page, "Queue for main");
    }));

  it("says who left and why, on its own page and on the PR's", () =>
    visit(browser, demo.url, async (page) => {
      await page.goto(`${widgets}/queue`);
      await see(page, "Nobody has.");
      await demo.order("/queue fail");
      const departure = page.locator("#departures li", { hasText: "Add springs" });
      assert.match(await departure.innerText(), /pull \/ test[^]*test_ratio/);
      assert.equal(await page.getByRole("row", { name: "Add springs" }).count(), 0);

      await departure.getByRole("link", { name: "Add springs" }).click();
      await seeHeading(page, "Taken out of the queue");
      assert.match(await page.locator("#verdict.bad").innerText(), /test_ratio[^]*@mergebot merge/);
    }));
});
