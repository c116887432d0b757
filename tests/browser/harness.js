import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const build = process.env.MERGEBOT_BUILD ?? fileURLToPath(new URL("../../build", import.meta.url));

/** The demo: the real bot beside a sandbox GitHub, taking orders on its standard input. */
export async function startDemo(option = "--console") {
  const demo = spawn(path.join(build, "mergebot_demo"), [path.join(build, "mergebot"), option], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(demo, "exit");
  let output = "";
  demo.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  const prompt = async () => {
    while (!/ on #\d+> $/.test(output)) {
      await Promise.race([once(demo.stdout, "data"), ended.then(() => assert.fail(`The demo ended:\n${output}`))]);
    }
  };
  await prompt();
  const url = output.match(/Overview: +(\S+)\//)[1];
  const token = output.match(/admin token (\w+)/)[1];
  return {
    url,
    token,
    async order(...lines) {
      for (const line of lines) {
        output = "";
        demo.stdin.write(`${line}\n`);
        await prompt();
      }
    },
    /** Reads from the admin API or, with a body, stores there. */
    async api(route, body) {
      const headers = { Authorization: `Bearer ${token}` };
      const response = await fetch(`${url}/api/v1${route}`, { method: body ? "PUT" : "GET", headers, body });
      const answer = await response.json();
      assert.ok(response.ok, JSON.stringify(answer));
      return answer;
    },
    async stop() {
      demo.stdin.end();
      await ended;
    },
  };
}

export function startChromium() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert.ok(executablePath, "There is no chromium on PATH. Install it, or name a browser in CHROMIUM.");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/** Runs `work` on a page with no cookies. It fails if a script throws or the security policy blocks anything. */
export async function visit(browser, url, work, options = {}) {
  const context = await browser.newContext({ baseURL: url, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  try {
    await work(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
export const see = (page, text) => page.getByText(text).first().waitFor();
export const seeHeading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

export const phone = { viewport: { width: 360, height: 740 } };

export async function assertFitsPhone(page) {
  const width = await page.evaluate("document.documentElement.scrollWidth");
  assert.equal(width, phone.viewport.width, `${page.url()} is too wide`);
}
