// Files for tests to drop: real ones from the corpus, and ones that a test writes.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const CORPUS = process.env.PHASESCOPE_CORPUS ?? join(ROOT, "../shared/corpus");

/** Options for a test that reads the corpus. */
export const NEEDS_CORPUS = { skip: !existsSync(CORPUS) && `${CORPUS} is missing` };
assert(!(NEEDS_CORPUS.skip && process.env.PHASESCOPE_REQUIRE_CORPUS), NEEDS_CORPUS.skip);

export function corpus(...paths) {
  return paths.map((path) => join(CORPUS, path));
}

/** A folder that is removed when the test `t` ends. */
export function temporaryFolder(t, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "phasescope-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Writes a file that lasts as long as the test `t`, and returns its path. */
export function temporaryFile(t, name, content) {
  const path = join(temporaryFolder(t), name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
