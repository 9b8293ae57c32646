// Serves the built viewer on a free loopback port.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { ROOT } from "./files.js";

export async function serveSite() {
  const folder = process.env.PHASESCOPE_SITE ?? join(ROOT, "dist");
  assert(existsSync(join(folder, "index.html")), `${folder} holds no site: run \`trunk build\``);
  const server = createServer(sirv(folder, { dev: true })).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
