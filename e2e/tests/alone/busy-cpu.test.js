import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { senders } from "../../support/request-log.js";
import { leaderAmong } from "../../support/site.js";
import { stage } from "../../support/stage.js";

test("with every core busy, the leader stays and is the only tab that polls", async (t) => {
  const site = await stage(t);
  const tabs = await site.openTabs(5);
  const spin = () => new Worker("for (;;);", { eval: true });
  const spinners = Array.from({ length: availableParallelism() }, spin);

  try {
    assert.deepEqual(senders(await site.nextPolls(15)), [tabs[0].name]);
    await tabs.at(-1).panel("orders").keepsUpdating();
  } finally {
    await Promise.all(spinners.map((spinner) => spinner.terminate()));
  }

  assert.equal(await leaderAmong(tabs), tabs[0]);
});
