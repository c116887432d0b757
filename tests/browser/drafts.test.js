import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";

import { follow, press, see, startChromium, startDemo, visit } from "./harness.js";

const rules = "/repos/acme/widgets/rules";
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
  const stored = async (body) => (await demo.api(rules, body)).text;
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

  it("outlasts a link on the conflict page, and is saved only once the conflict is settled", () =>
    drafting("contested", async (page, _, draft) => {
      const before = await stored();
      const editor = page.locator("#text");
      await editor.fill(draft.replace("[bob, carol]", "[bob]"));
      const { version } = await demo.api(rules, before.replace("[bob, carol]", "[carol]"));
      await press(page, "Review changes");
      await see(page, "you both changed the same lines");
      const conflicting = await editor.inputValue();
      assert.match(conflicting, /name: contested[^]*<<<<<<<[^]*\[bob\][^]*\[carol\][^]*>>>>>>>/);

      await follow(page, `Version ${version}`);
      await follow(page, "Back to the rules");
      await page.locator("#restored").waitFor();
      assert.equal(await editor.inputValue(), conflicting);
      await press(page, "Review changes");
      await see(page, "two versions of these lines are still here");

      await editor.fill(draft);
      await press(page, "Review changes");
      await press(page, "Save");
      await see(page, `Saved as version ${version + 1}`);
      assert.equal(await stored(), draft);
      assert.equal(await page.evaluate("sessionStorage.length"), 0);
    }));

  it("outlasts a rollback", () =>
    drafting("later", async (page, isKept) => {
      await stored((await stored()) + rule("regretted"));
      await follow(page, "Version 1");
      await press(page, "Review a rollback to this");
      await press(page, "Roll back");
      await see(page, "Saved as version");
      await page.locator("#restored").waitFor();
      await isKept();
      assert.doesNotMatch(await stored(), /regretted|later/);
    }));

  it("outlasts a role that cannot be looked up", () =>
    drafting("stubborn", async (page, isKept) => {
      const other = await page.context().newPage();
      await other.goto("/login?next=/commands");
      await follow(other, "Sign in with GitHub");
      await follow(other, "dana");
      await other.waitForURL("**/commands");
      await demo.order("/down");

      await press(page, "Review changes");
      await see(page, "Send it again");
      await press(page, "Review changes");
      await see(page, "cannot be asked for your rights");
      await isKept();

      await demo.order("/up");
      await page.goto(`/login?next=${rules}`);
      await signIn(page);
      await page.locator("#restored").waitFor();
      await isKept();
    }));
});
