// Streams from a server that nobody here wrote, behind the nginx config that ships.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { HAS_NCHAN, startNchan, startNginx, unpackedArchive } from "../support/nginx.js";
import { leaderAmong } from "../support/site.js";
import { browserFor, scratchFolder } from "../support/stage.js";
import { live, streamConfig } from "../support/streams.js";
import { untilMatches } from "../support/until.js";

const skip = !HAS_NCHAN && "nchan is installed only where there is apt";

test("nchan's events reach every tab once, through nginx and across handovers", { skip }, async (t) => {
  const nchan = await startNchan();
  t.after(nchan.close);
  const root = join(await unpackedArchive(await scratchFolder()), "site");
  const config = streamConfig({ type: "sse", url: "/api/events" }, [live("socket", { query: { source: "socket", select: "$.n" } })]);
  config.sources.socket = { type: "websocket", url: "/api/events" };
  await writeFile(join(root, "dashboard.json"), JSON.stringify(config));
  const nginx = await startNginx({ root, prometheus: nchan, api: { origin: nchan.url } });
  t.after(nginx.close);
  const browser = await browserFor(t);
  const subscribers = async () => (await (await fetch(`${nchan.url}/status`)).text()).match(/^subscribers: (\d+)/m)[1];
  let n = 0;
  const publish = () => fetch(`${nchan.url}/publish`, { method: "POST", body: JSON.stringify({ n: ++n }) });
  const windows = [await browser.openWindow(`${nginx.url}/`)];
  // Until an event has given an id to resume from, a takeover on a busy machine is rightly a gap.
  await windows[0].panel("count").shows({ state: "fresh", value: 0 });
  await untilMatches(subscribers, "2");
  await publish();
  await windows[0].panel("count").shows({ value: 1 });
  while (windows.length < 4) windows.push(await browser.openWindow(`${nginx.url}/`));
  await leaderAmong(windows);
  for (const tab of windows) await tab.panel("count").shows({ state: "fresh", value: 1 });

  for (const fault of ["close", "crash", "freeze"]) {
    await untilMatches(subscribers, "2");
    await publish();
    for (const tab of windows) await tab.panel("socket").shows({ state: "fresh", value: n });
    for (const tab of windows) await tab.panel("count").shows({ value: n });
    const [leader] = windows.splice(windows.indexOf(await leaderAmong(windows)), 1);
    await leader[fault]();
    for (let sent = 0; sent < 5; sent++) await publish();
    for (const tab of windows) await tab.panel("socket").shows({ state: "fresh", message: /may be missing/ });
  }

  await windows[0].panel("sum").shows({ state: "fresh", value: (n * (n + 1)) / 2, message: undefined });
  assert.equal((await windows[0].panel("count").read()).value, n);
});
