import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { succeed, USER_ENV } from "../package/install.mjs";
import { OVERLAPPING } from "../support/specs.mjs";
import { newPage, npmTool, TOOLS } from "./support.mjs";

const app = { cwd: join(TOOLS, "next"), env: { ...USER_ENV, NEXT_TELEMETRY_DISABLED: "1" } };

async function start(t) {
  const args = ["start", "--hostname=127.0.0.1", "--port=0"];
  const server = spawn(npmTool("next"), args, { ...app, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
    if (url) return url[0];
  }
  assert.fail("next start ended");
}

for (const bundler of ["turbopack", "webpack"]) {
  test(`Next.js with ${bundler}: a route handler, and server and client components`, async (t) => {
    rmSync(join(app.cwd, ".next"), { recursive: true, force: true });
    succeed(npmTool("next"), ["build", `--${bundler}`], app);
    const url = await start(t);

    const reply = await fetch(`${url}/api`, { method: "POST", body: OVERLAPPING });
    assert.equal((await reply.json()).findings[0].rule, "range-overlap");

    const page = await newPage(t);
    const query = new URLSearchParams({ input: OVERLAPPING });
    await page.goto(`${url}/?${query}`);
    assert.equal(await page.locator("output").innerText(), "range-overlap");
    await page.goto(`${url}/form?${query}`);
    await page.locator("netvet-map").getByText("10.100.0.0/16").first().waitFor();
  });
}
