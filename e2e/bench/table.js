// A table is `{ title, method, rows, columns, close }`. Each of `columns` has a `name`, and the
// first is Lookout; by default they are Lookout and its peers. `close` is called at the end.
//
// A row is `{ title, target, meets, measure }`. `measure(column)` resolves with `{ text, … }`, and
// `meets` judges the results, given in the order of the columns. A baseline has neither that nor a target.

import { contenders } from "./contenders.js";
import { NoFigure } from "./stage.js";

/** Prints each row as soon as it is measured. Resolves with whether all targets were met. */
export async function printTable({ rows, columns = contenders }) {
  const head = ["", "Target", "Met", ...columns.map(({ name }) => name)];
  printLine(head);
  printLine(head.map(() => "---"));
  let allMet = true;
  for (const row of rows) {
    const results = await measureAll(row, columns);
    const met = !row.meets || (!results[0].noFigure && row.meets(...results));
    const verdict = row.meets ? [row.target, met ? "yes" : "**no**"] : ["", ""];
    printLine([row.title, ...verdict, ...results.map(({ text }) => text)]);
    allMet &&= met;
  }
  return allMet;
}

/** One column after another, so that none slows the next, unless the row says `together`. */
async function measureAll({ measure, together = false }, columns) {
  const resultOf = (column) => Promise.resolve(column).then(measure).catch(asResult);
  if (together) return Promise.all(columns.map(resultOf));
  const results = [];
  for (const column of columns) results.push(await resultOf(column));
  return results;
}

function asResult(error) {
  if (error instanceof NoFigure) return { text: error.message, noFigure: true };
  throw error;
}

function printLine(cells) {
  console.log(`| ${cells.join(" | ")} |`);
}
