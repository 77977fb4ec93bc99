// A row is `{ title, target, meets, measure }`. `measure(contender)` resolves with `{ text, … }`,
// and `meets` judges what it gave for Lookout.

import { contenders, lookout } from "./contenders.js";
import { NoFigure } from "./stage.js";

/** Prints each row as soon as it is measured. Resolves with whether all targets were met. */
export async function printTable(rows) {
  const head = ["", "Target", "Met", ...contenders.map(({ name }) => name)];
  printLine(head);
  printLine(head.map(() => "---"));
  let allMet = true;
  for (const row of rows) {
    const results = await measureAll(row);
    const ours = results[contenders.indexOf(lookout)];
    const met = !ours.noFigure && row.meets(ours);
    printLine([row.title, row.target, met ? "yes" : "**no**", ...results.map(({ text }) => text)]);
    allMet &&= met;
  }
  return allMet;
}

/** One contender after another, so that none slows the next, unless the row says `together`. */
async function measureAll({ measure, together = false }) {
  const resultOf = (contender) => measure(contender).catch(asResult);
  if (together) return Promise.all(contenders.map(resultOf));
  const results = [];
  for (const contender of contenders) results.push(await resultOf(contender));
  return results;
}

function asResult(error) {
  if (error instanceof NoFigure) return { text: error.message, noFigure: true };
  throw error;
}

function printLine(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}
