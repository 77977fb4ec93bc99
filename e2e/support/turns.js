// Loaded into each test file by run.js. A test waits for its turn, which comes when the machine has room for it.

import { once } from "node:events";
import { afterEach, beforeEach } from "node:test";

let begun = 0;
let turn;

// A test within another, or beside another, shares its turn: tabs that are open must not be kept waiting.
beforeEach(() => {
  if (begun++ === 0) {
    process.send("turn");
    turn = once(process, "message");
  }
  return turn;
});

afterEach(() => void begun--);
