// The worlds that tests open, and steps that several of them take.
import assert from "node:assert/strict";
import { join } from "node:path";
import { corpus, ROOT, temporaryFile } from "./files.js";

/** Cataclysm's tables, a server's tiles and a real dump. */
export const REAL_WORLD = corpus(
  "client/4.3.0-15050",
  "client/server-maps-4.3.0",
  "world/assembled-434/world_434_mariadb_dump.sql",
);

/** The demo's tables, for tests that add rows of their own. */
export const SCHEMA = join(ROOT, "serverdata/1_schema.sql");

/** One area, whose phase 200 holds two guards once quest 7 is rewarded. A baker is unphased. */
export const VILLAGE = `
INSERT INTO creature_template (entry, name) VALUES (1, 'Baker'), (2, 'Guard');
INSERT INTO creature (guid, id, map, areaId, PhaseId, position_x, position_y) VALUES
  (1, 1, 0, 12, 0, 10, 0), (2, 2, 0, 12, 200, 10, 5), (3, 2, 0, 12, 200, 10, -5);
INSERT INTO phase_area (AreaId, PhaseId) VALUES (12, 200);
INSERT INTO conditions (SourceTypeOrReferenceId, SourceGroup, SourceEntry, ConditionTypeOrReference, ConditionValue1)
  VALUES (26, 200, 12, 8, 7);
`;

export const GUARDED = { visible: 2, hidden: 1, undetermined: 0 };

/** Opens the village, with a player who sees its guards. Returns the file. */
export async function enterVillage(t, viewer, sql = VILLAGE) {
  const village = temporaryFile(t, "village.sql", sql);
  await viewer.drop(SCHEMA, village);
  await viewer.run("area 12\nquest 7 rewarded");
  assert.deepEqual(await viewer.counts(), GUARDED);
  return village;
}

/** Presses one of a quest's state buttons in the player panel. */
export function setQuest(viewer, quest, state) {
  return viewer.press(state, viewer.panel("Player").getByRole("group", { name: `Quest ${quest}` }));
}

/** The player panel's coordinates, facing and map, as shown. */
export async function position(viewer) {
  const text = await viewer.panel("Player").getByRole("group", { name: "Position" }).textContent();
  const [x, y, z, facing, map] = text.match(/-?[\d.]+/g).map(Number);
  return { x, y, z, facing, map };
}

export async function phases(viewer) {
  const links = viewer.panel("Player").getByRole("list", { name: "Phases" }).getByRole("link");
  return links.allTextContents();
}

export function verdict(viewer) {
  return viewer.panel("Inspector").getByRole("status", { name: "Verdict" }).textContent();
}

/** Ticks a choice in the rules menu, such as "trinity" or "As shipped". */
export async function pickRules(viewer, name) {
  await viewer.page.getByRole("button", { name: "Rules:" }).click();
  await viewer.page.getByLabel(new RegExp(`^${name}`)).first().click();
  await viewer.idle();
  await viewer.page.keyboard.press("Escape");
}
