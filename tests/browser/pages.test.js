import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { assertFitsPhone, follow, phone, press, see, seeHeading, startChromium, startDemo, visit } from "./harness.js";

const widgets = "/repos/acme/widgets";

describe("the web pages", () => {
  let demo;
  let browser;
  before(async () => {
    demo = await startDemo();
    // From here on, #1 lacks only an approval and the end of its CI.
    await demo.order('@mergebot label "release notes: fix"');
    browser = await startChromium();
  });
  after(() => Promise.all([browser?.close(), demo?.stop()]));

  it("sign in with the admin token, by keyboard, and out again", () =>
    visit(browser, demo.url, async (page) => {
      await page.goto(`${widgets}/settings`);
      assert.equal(await page.locator("#text").isEditable(), false);
      await follow(page, "Sign in");
      await page.getByLabel("Admin token").fill("not the token");
      await page.keyboard.press("Enter");
      await see(page, "That is not the admin token");
      await page.getByLabel("Admin token").fill(demo.token);
      await page.keyboard.press("Enter");
      await page.waitForURL(`**${widgets}/settings`);
      assert.equal(await page.locator("#text").isEditable(), true);
      assert.equal(await page.evaluate("document.cookie"), "");
      await press(page, "Sign out");
      await page.getByRole("link", { name: "Sign in" }).waitFor();
    }));

  it("let an admin from GitHub edit a rule and roll it back", () =>
    visit(browser, demo.url, async (page) => {
      await page.goto(`${widgets}/rules`);
      await follow(page, "Sign in");
      await follow(page, "Sign in with GitHub");
      await follow(page, "dana");
      await page.waitForURL(`**${widgets}/rules`);
      const editor = page.getByLabel("Rules, as YAML");
      const original = await editor.inputValue();

      await editor.fill(original.replace("approved_by", "aproved_by"));
      await press(page, "Review changes");
      await press(page, "Line 3");
      const selected = await editor.evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd));
      assert.equal(selected, "  aproved_by: [bob, carol]");

      await editor.fill(original.replace("[bob, carol]", "[]"));
      await press(page, "Review changes");
      await see(page, "1 open PR would change verdict");
      assert.match(await page.locator(".diff .added").innerText(), /approved_by: \[\]/);
      await press(page, "Save");
      await see(page, "Saved as version 2");

      await follow(page, "Version 1");
      await press(page, "Review a rollback to this");
      await press(page, "Roll back");
      await see(page, "Saved as version 3");
      assert.equal(await editor.inputValue(), original);
      await follow(page, "Audit log");
      assert.match(await page.locator(".log li").first().innerText(), /dana[\s\S]*version 1 again/);
    }));

  it("show a merge live, and leave the focus and what is unfolded alone", () =>
    visit(browser, demo.url, async (page) => {
      const audit = await page.context().newPage();
      await audit.goto(`${widgets}/audit`);
      await audit.getByLabel("Person").fill("half typ");
      await page.goto(`${widgets}/pulls/1`);
      await page.evaluate("window.neverReloaded = true");
      await seeHeading(page, "Blocked");
      const passed = page.locator("summary", { hasText: "Passed" });
      await passed.press("Enter");

      await demo.order("/as bob", "/approve", "@mergebot merge");
      await seeHeading(page, "Waiting");
      await demo.order("/pass");
      await seeHeading(page, "Merged");
      await see(page, "2 of 2 checks done");
      assert.equal(await page.evaluate("window.neverReloaded"), true);
      assert.equal(await passed.evaluate((fold) => fold.matches(":focus") && fold.parentElement.open), true);
      await audit.locator(".log").getByText("Merged", { exact: true }).waitFor();
      assert.equal(await audit.getByLabel("Person").inputValue(), "half typ");
    }));

  it("fit a phone, and show HTML in a title as text", async () => {
    const title = `<img src=x onerror=alert(1)> ${"unbroken".repeat(12)}`;
    await demo.order(`/open ${title}`);
    const fitsAndShows = async (page) => {
      for (const tab of ["/queue", "/trunk", "/insights", "/rules", "/settings", "/audit", "/commands", "", "/pulls/2"]) {
        assert.equal((await page.goto(widgets + tab)).status(), 200);
        await assertFitsPhone(page);
      }
      assert.equal(await page.locator("h1").innerText(), `${title} #2`);
    };
    await visit(browser, demo.url, fitsAndShows, phone);
  });
});
