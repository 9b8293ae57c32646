// Measures from a quest command to the page's new counts, and prints the result as JSON.
import { measure, median } from "./support/measure.js";

const [file, map, area, quest] = process.argv.slice(2);

/** Runs in the page: submits one command, and gives the milliseconds until the counts change. */
function timeCommand(input, command) {
  const counts = document.querySelector('[role="status"][aria-label="Creatures"]');
  input.value = command;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`"${command}" changes no count`)), 10_000);
    setTimeout(() => {
      const start = performance.now();
      const observer = new MutationObserver(() => resolve(performance.now() - start));
      observer.observe(counts, { subtree: true, childList: true, characterData: true });
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    }, 100);
  });
}

await measure("none", async (viewer) => {
  await viewer.drop(file);
  await viewer.run(`map ${map}`, `area ${area}`);
  const input = (await viewer.tab("Console")).getByRole("textbox", { name: "Command" });
  const times = [];
  for (let change = 0; change < 21; change += 1) {
    times.push(await input.evaluate(timeCommand, `quest ${quest} ${change % 2 ? "none" : "rewarded"}`));
    await viewer.idle();
  }
  console.log(JSON.stringify({ seconds: median(times) / 1000 }));
});
