import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startChromium, startDemo, visit } from "./harness.js";

const rules = "/repos/acme/widgets/rules";
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
const see = (page, text) => page.getByText(text).first().waitFor();
const rule = (name) => `- name: ${name}\n  patterns: [${name}]\n  approved_by: [bob]\n`;

describe("a draft", () => {
  let demo;
  let browser;
  before(async () => {
    [demo, browser] = await Promise.all([startDemo(), startChromium()]);
  });
  after(() => Promise.all([browser?.close(), demo?.stop()]));

  const signIn = async (page) => {
    await page.getByLabel("Admin token").fill(demo.token);
    await page.keyboard.press("Enter");
    await page.waitForURL(`**${rules}`);
  };
  const stored = async (body) => {
    const headers = { Authorization: `Bearer ${demo.token}` };
    return (await (await fetch(`${demo.url}/api/v1${rules}`, { method: body ? "PUT" : "GET", headers, body })).json()).text;
  };
  /** Runs `work` on the editor, with a new rule typed in before the others. */
  const drafting = (name, work) =>
    visit(browser, demo.url, async (page) => {
      page.on("dialog", (dialog) => dialog.accept());
      await page.goto(`/login?next=${rules}`);
      await signIn(page);
      const editor = page.locator("#text");
      const draft = rule(name) + (await editor.inputValue());
      await editor.fill(draft);
      await work(page, async () => assert.equal(await editor.inputValue(), draft), draft);
    });

  it("outlasts a look-up, a link and Back, until it is discarded", () =>
    drafting("kept", async (page, isKept) => {
      await press(page, "Review changes");
      await page.getByLabel("Paths, one on each line").fill("kept");
      await press(page, "Look up");
      await page.locator(".answer").getByText("kept").waitFor();
      await isKept();
      await follow(page, "Version 1");
      await see(page, "Its whole text");
      await page.goBack();
      await page.locator("#restored").waitFor();
      await isKept();
      await follow(page, "Discard it");
      await page.locator("#restored").waitFor({ state: "hidden" });
      assert.equal(await page.locator("#text").inputValue(), await stored());
    }));

  it("outlasts an expired sign-in, and a sign-in in another tab", () =>
    drafting("patient", async (page, isKept) => {
      await page.context().clearCookies();
      await press(page, "Review changes");
      await see(page, "not lost");
      await follow(page, "Sign in");
      await signIn(page);
      await page.locator("#restored").waitFor();
      await isKept();

      const other = await page.context().newPage();
      await other.goto(`/login?next=${rules}`);
      await signIn(other);
      await press(page, "Review changes");
      await see(page, "not lost");
      await press(page, "Review changes");
      await see(page, "Save these changes?");
      await isKept();
    }));

  it("does not overwrite what another admin saved behind Back, and is saved by a double click", () =>
    drafting("mine", async (page, _, draft) => {
      await press(page, "Review changes");
      await see(page, "Save these changes?");
      await stored((await stored()) + rule("theirs"));
      await page.goBack();
      await page.locator("#restored").waitFor();
      await press(page, "Review changes");
      await see(page, "now in your draft");
      await page.getByRole("button", { name: "Save", exact: true }).dblclick();
      await see(page, "Saved as version");
      assert.equal(await stored(), draft + rule("theirs"));
    }));
});
