// Starts `phasescope serve` and MariaDB on loopback, for as long as a test lasts.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import which from "which";
import { ROOT } from "./files.js";

export const PROGRAM = process.env.PHASESCOPE_PROGRAM ?? join(ROOT, "target/debug/phasescope");

// Debian keeps the server outside a user's PATH.
const MARIADBD = which.sync("mariadbd", { nothrow: true }) ?? which.sync("/usr/sbin/mariadbd", { nothrow: true });

/** Options for a test that starts a database. */
export const NEEDS_MARIADB = { skip: !MARIADBD && "MariaDB is not installed" };
assert(!(NEEDS_MARIADB.skip && process.env.PHASESCOPE_REQUIRE_CORPUS), NEEDS_MARIADB.skip);

/** `stop` asks the process to end, and waits until it has. */
function start(t, program, args, options) {
  const child = spawn(program, args, options);
  const ended = once(child, "close");
  const stop = () => (child.kill(), ended);
  t.after(stop);
  return { child, stop };
}

/** Without PHASESCOPE_SITE, the program has to have the viewer inside. */
export async function serve(t, args, environment = {}) {
  const env = { ...process.env, PHASESCOPE_WEB_DIST: process.env.PHASESCOPE_SITE, ...environment };
  const listen = args.includes("--listen") ? [] : ["--listen", "127.0.0.1:0"];
  const { child, stop } = start(t, PROGRAM, ["serve", "--json", ...listen, ...args], { env });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  for await (const line of createInterface(child.stdout)) {
    return { url: JSON.parse(line).url, stop, log: () => log, signal: (name) => child.kill(name) };
  }
  assert.fail(`the server did not start: ${log}`);
}

/** A server with an empty database `world`, which `query` runs SQL in. */
export async function startMariaDb(t) {
  const folder = mkdtempSync(join(tmpdir(), "phasescope-"));
  const socket = join(folder, "socket");
  const storage = ["--no-defaults", `--datadir=${join(folder, "data")}`, "--innodb-log-file-size=8M", "--debug-no-sync"];
  execFileSync("mariadb-install-db", [...storage, "--auth-root-authentication-method=normal", "--skip-test-db"], {
    stdio: "pipe",
  });
  const options = [...storage, `--socket=${socket}`, "--skip-networking", `--user=${userInfo().username}`];
  const { child, stop } = start(t, MARIADBD, options, { stdio: "ignore" });
  t.after(() => rmSync(folder, { recursive: true }));

  const run = (input) =>
    execFileSync("mariadb", ["--no-defaults", `--socket=${socket}`, "--user=root"], { input, stdio: "pipe" });
  for (;;) {
    try {
      run("CREATE DATABASE world");
      return { socket, stop, query: (sql) => run(`USE world; ${sql}`) };
    } catch (error) {
      if (child.exitCode !== null) throw error;
      await setTimeout(100);
    }
  }
}
