import { setTimeout as sleep } from "node:timers/promises";
import { now } from "../../support/request-log.js";
import { lookout } from "../contenders.js";
import { sum } from "../figures.js";
import { NoFigure, onStage } from "../stage.js";

const [FEW, MANY] = [5, 50];
const SETTLING_MS = 2000;
/** Two heartbeats of a hidden Lookout tab. The peers have none, and repeat with every poll. */
const [LOOKOUT_SECONDS, PEER_SECONDS] = [30, 5];

export function messages() {
  return {
    title: "Messages between tabs",
    method:
      "Calls of `BroadcastChannel.postMessage` in all tabs of one window, in steady state: over " +
      `${LOOKOUT_SECONDS} s for Lookout, and ${PEER_SECONDS} s for the peers, which send no heartbeats.`,
    rows: [
      {
        title: `At ${MANY} tabs against ${FEW}`,
        target: "13 times or less",
        meets: ({ growth }) => growth <= 13,
        async measure(contender) {
          if (!contender.elects) throw new NoFigure("no messages");
          const duration = contender === lookout ? LOOKOUT_SECONDS : PEER_SECONDS;
          const rateAt = (count) => onStage(contender, {}, (stage) => postRate(stage, count, duration));
          const [few, many] = await Promise.all([FEW, MANY].map(rateAt));
          const growth = many / few;
          const rates = `${many.toFixed(1)} against ${few.toFixed(1)} a second`;
          return { growth, text: `${growth.toFixed(1)} times (${rates})` };
        },
      },
    ],
  };
}

async function postRate(stage, count, seconds) {
  const prepare = [(tab) => tab.page.evaluateOnNewDocument(recordPosts)];
  const tabs = await stage.openTabs(count, { prepare });
  const start = now() + SETTLING_MS;
  const end = start + seconds * 1000;
  await sleep(end - now());
  const postsBetween = (start, end) => window.posts.filter((at) => at > start && at <= end).length;
  return sum(await Promise.all(tabs.map((tab) => tab.evaluate(postsBetween, start, end)))) / seconds;
}

/** Runs in the page. */
function recordPosts() {
  window.posts = [];
  const { postMessage } = BroadcastChannel.prototype;
  BroadcastChannel.prototype.postMessage = function (message) {
    window.posts.push(Date.now());
    postMessage.call(this, message);
  };
}
