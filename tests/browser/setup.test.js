import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { it } from "node:test";

import { build, startChromium, visit } from "./harness.js";

/** The part of GitHub that makes an App from a manifest. */
async function startGitHub() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const pem = privateKey.export({ type: "pkcs1", format: "pem" });
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, url);
    const form = new URLSearchParams(await text(request));
    const show = (html) => response.writeHead(200, { "Content-Type": "text/html" }).end(html);
    if (pathname === "/organizations/acme/settings/apps/new") {
      const manifest = JSON.parse(form.get("manifest"));
      show(`<a href="${manifest.redirect_url}${search}&code=once">Create ${manifest.name}</a>`);
    } else if (pathname === "/api/v3/app-manifests/once/conversions") {
      const app = { id: 7, pem, webhook_secret: "hook-secret", client_id: "Iv1.7", client_secret: "client-secret" };
      response.writeHead(201).end(JSON.stringify({ ...app, html_url: `${url}/apps/acme-bot` }));
    } else if (pathname === "/apps/acme-bot/installations/new") {
      show("<h1>Install acme-bot</h1>");
    } else {
      response.writeHead(404).end("{}");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, server };
}

it("the set-up makes an App, and the service starts on it by itself", async (test) => {
  const github = await startGitHub();
  const data = await mkdtemp(path.join(tmpdir(), "mergebot-"));
  const bot = spawn(path.join(build, "mergebot"), ["serve", "--data-dir", data], {
    env: { PATH: process.env.PATH, MERGEBOT_GITHUB_URL: github.url, MERGEBOT_LISTEN: "127.0.0.1:0" },
  });
  const ended = once(bot, "exit");
  test.after(async () => {
    bot.kill();
    await ended;
    github.server.close();
    await rm(data, { recursive: true });
  });
  let log = "";
  bot.stderr.setEncoding("utf8").on("data", (more) => (log += more));
  const logged = async (pattern) => {
    while (!pattern.test(log)) {
      await Promise.race([once(bot.stderr, "data"), ended.then(() => assert.fail(`The bot ended:\n${log}`))]);
    }
    return log.match(pattern)[1];
  };
  const url = await logged(/open (\S+)\/setup/);
  const token = (await readFile(await logged(/admin token is in (.+)\n/), "utf8")).trim();

  const browser = await startChromium();
  test.after(() => browser.close());
  await visit(browser, url, async (page) => {
    await page.goto("/");
    await page.getByLabel("Admin token").fill(token);
    await page.getByLabel("Organization").fill("acme");
    await page.getByLabel("App name").fill("acme-bot");
    await page.getByLabel("Public URL").fill(url);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Create the App on GitHub" }).click();
    await page.getByRole("link", { name: "Create acme-bot" }).click();
    await page.getByRole("heading", { name: "Install acme-bot" }).waitFor();

    assert.equal(await logged(/listening on (\S+),/), url);
    assert.equal((await page.goto("/setup")).status(), 404);
    await page.goto("/login");
    await page.getByRole("link", { name: "Sign in with GitHub" }).waitFor();
  });
  for (const secret of [token, "hook-secret", "client-secret", "PRIVATE KEY"]) assert.ok(!log.includes(secret));
});
