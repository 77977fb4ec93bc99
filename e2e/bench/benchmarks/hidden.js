import { setTimeout as sleep } from "node:timers/promises";
import { html, json } from "../../support/replies.js";
import { liveSample } from "../sample.js";
import { INTERVAL, onStage } from "../stage.js";

/** A whole minute is watched, since a hidden tab renders once in each. */
const [SETTLING_INTERVALS, WATCHED_INTERVALS] = [5, 60];

/** The most that could be gained by decoding a result only when it is shown. */
const emptySample = {
  install(server) {
    const url = liveSample.install(server);
    server.route("/sample/*", json({}));
    return url;
  },
};

export async function hidden() {
  const [costs, empty] = await Promise.all([liveSample, emptySample].map((app) => onStage(app, {}, followerCosts)));
  const row = (title, metric) => ({
    title,
    target: "10% or less",
    meets: (hidden, visible) => hidden.ms <= 0.1 * visible.ms,
    measure({ cost }) {
      const share = Math.round((100 * cost[metric]) / costs.visible[metric]);
      return { ms: cost[metric], text: `${cost[metric].toFixed(2)} ms (${share}%)` };
    },
  });
  return {
    title: "The cost of a hidden tab",
    method:
      "Two followers have the sample dashboard open, whose figures change at every poll. " +
      `Chromium's own count of each one's processor time, over ${WATCHED_INTERVALS} intervals.`,
    columns: [
      { name: "Hidden follower", cost: costs.hidden },
      { name: "Visible follower", cost: costs.visible },
      { name: "Hidden, with empty replies", cost: empty.hidden },
      { name: "A hidden page that only parses the messages", cost: costs.listener },
    ],
    rows: [row("Script time per interval", "ScriptDuration"), row("Main-thread time per interval", "TaskDuration")],
  };
}

async function followerCosts({ browser, server, url }) {
  server.route("/listener", html('<script>new BroadcastChannel("lookout:/").onmessage = ({ data }) => JSON.parse(data)</script>'));
  const listening = await browser.openTab(`${server.origin}/listener`);
  const followers = [];
  for (let opened = 0; opened < 3; opened++) {
    const tab = await browser.openTab(url);
    await tab.shows("[data-updated-at]");
    if (opened > 0) followers.push(tab);
  }
  await sleep(SETTLING_INTERVALS * INTERVAL);
  const [hidden, visible, listener] = await Promise.all([...followers, listening].map(costPerInterval));
  return { hidden, visible, listener };
}

async function costPerInterval({ cdp }) {
  await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
  await sleep(WATCHED_INTERVALS * INTERVAL);
  const { metrics } = await cdp.send("Performance.getMetrics");
  return Object.fromEntries(metrics.map(({ name, value }) => [name, (1000 * value) / WATCHED_INTERVALS]));
}
