import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { assertFitsPhone, follow, phone, see, seeHeading, startChromium, startDemo, visit } from "./harness.js";

describe("a new admin", () => {
  let demo;
  let browser;
  before(async () => {
    [demo, browser] = await Promise.all([startDemo("--not-installed"), startChromium()]);
  });
  after(() => Promise.all([browser?.close(), demo?.stop()]));

  it("sees the repository and its open PRs as soon as the App is installed", () =>
    visit(browser, demo.url, async (page) => {
      await page.goto("/");
      await seeHeading(page, "No repository to show");
      await demo.order("/install");
      await follow(page, "acme/widgets");
      await follow(page, "#1 Paint the widgets blue");
      await seeHeading(page, "Blocked");
      await follow(page, "Rules");
      await see(page, "In force: built in");
      for (const commands of ["/commands", "/repos/acme/widgets/commands"]) {
        await page.goto(commands);
        assert.deepEqual([...new Set((await page.locator("main").innerText()).match(/@[\w-]*bot/g))], ["@acme-bot"]);
      }
    }));

  it("is shown what doctor finds, and the comment that lands a first PR", async () => {
    const welcomed = async (page) => {
      await page.goto("/welcome");
      await page.getByLabel("Admin token").fill(demo.token);
      await page.keyboard.press("Enter");
      await seeHeading(page, "The bot is ready");
      await page.getByText("In order").click();
      assert.match(await page.locator(".verdict li", { hasText: "acme-bot" }).first().innerText(), /OK$/);
      await assertFitsPhone(page);
      const [ask, land] = await page.locator("pre").allInnerTexts();
      assert.deepEqual([ask, land], ["@acme-bot status", "@acme-bot merge"]);

      await demo.order("/pass", "/as bob", "/approve", land);
      await follow(page, "acme/widgets");
      await page.locator("#landings").getByText("Paint the widgets blue").click();
      await seeHeading(page, "Merged");
    };
    await visit(browser, demo.url, welcomed, phone);
  });
});
