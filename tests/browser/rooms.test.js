// Rooms: their sounds, and a server's data folder with its vmaps.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { NEEDS_CORPUS, corpus, temporaryFolder } from "./support/files.js";
import { dbc, serverTile, wav } from "./support/formats.js";
import { share } from "./support/pixels.js";
import { serve } from "./support/server.js";
import { useViewer } from "./support/viewer.js";

/** Waits until exactly these files are playing, and have moved on from their start. */
function playing(viewer, ...names) {
  return viewer.page.waitForFunction((expected) => {
    const tracks = [...document.querySelectorAll("audio")];
    const heard = tracks.map((track) => !track.paused && track.currentTime > 0 && track.title.split("/").pop());
    return heard.join() === expected;
  }, names.join());
}

/** A meadow north of x = 0 and a marsh south of it, whose ambience is not a sound at all. */
function writeClient(t) {
  const entry = (id, name) => ({ 0: id, 2: name, 3: `${name}.wav`, 23: "Sound\\Test", 24: 0.5 });
  const files = {
    "dbc/AreaTable.dbc": dbc(26, { 0: 1, 7: 1, 8: 1, 9: 1, 11: "Meadow" }, { 0: 2, 7: 2, 11: "Marsh" }),
    "dbc/SoundAmbience.dbc": dbc(3, { 0: 1, 1: 11 }, { 0: 2, 1: 12 }),
    "dbc/ZoneMusic.dbc": dbc(8, { 0: 1, 1: "Meadow Air", 6: 13 }),
    "dbc/ZoneIntroMusicTable.dbc": dbc(5, { 0: 1, 1: "Welcome", 2: 14 }),
    "dbc/SoundEntries.dbc": dbc(35, entry(11, "Larks"), entry(12, "Frogs"), entry(13, "Air"), entry(14, "Fanfare")),
    "maps/0003131.map": serverTile(1),
    "maps/0003231.map": serverTile(2),
    "Sound/Test/Larks.wav": wav(5),
    "Sound/Test/Frogs.wav": "croak",
    "Sound/Test/Air.wav": wav(5),
    "Sound/Test/Fanfare.wav": wav(0.2),
  };
  const folder = temporaryFolder(t);
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

describe("sound", () => {
  const open = useViewer("none");

  test("is named at once, plays only when asked for, and follows the player", async (t) => {
    const viewer = await open(t);
    await viewer.drop(writeClient(t));
    await viewer.run("map 0", "go 10 10");
    const sounds = viewer.panel("Player").getByRole("group", { name: "Sounds" });
    assert.match(await sounds.textContent(), /Ambience: Larks.*Music: Meadow Air.*Intro: Welcome/);
    await playing(viewer);

    const toggle = sounds.getByRole("checkbox", { name: "Play sound" });
    await toggle.check();
    await playing(viewer, "Larks.wav", "Air.wav");
    assert.equal(await sounds.getByTitle("Air.wav").evaluate((track) => track.volume), 0.5);

    await viewer.run("go -10 10");
    await viewer.page.waitForFunction(() => [...window.messages].join().includes("cannot play Sound/Test/Frogs.wav"));
    await viewer.run("go 10 10");
    await playing(viewer, "Larks.wav", "Air.wav");

    await toggle.uncheck();
    await playing(viewer);
  });

  test("comes from the page's server too", async (t) => {
    const { url } = await serve(t, [writeClient(t)]);
    const viewer = await open(t, { address: url });
    await viewer.run("map 0", "go 10 10");
    await viewer.page.getByRole("checkbox", { name: "Play sound" }).check();
    await playing(viewer, "Larks.wav", "Air.wav");
  });
});

describe("a dropped data folder", () => {
  const open = useViewer("webgl2");
  const isFloor = ([red, green, blue]) => red > green + 10 && green > blue + 10;

  test("gives a dungeon's floor, area and walls", NEEDS_CORPUS, async (t) => {
    const folder = temporaryFolder(t);
    execFileSync("tar", ["-xf", ...corpus("vmaps/sets.tar.xz"), "-C", folder, "classic-v50"]);
    const viewer = await open(t);
    await viewer.drop(join(folder, "classic-v50"));
    await viewer.run("map 389", "go 3.81 -14.82 -17", "walk 6 -20");
    assert.match(await viewer.panel("Player").textContent(), /Ragefire Chasm.*6\.0 -20\.0 -[12]\d\.\d/s);
    assert(share(await viewer.picture(), isFloor) > 0.1);
  });
});
