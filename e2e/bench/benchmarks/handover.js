import { seconds } from "../figures.js";
import { atMost, gapMethod, gapRow } from "../gaps.js";
import { INTERVAL } from "../stage.js";

const SEAMLESS = {
  target: `${seconds(1.1 * INTERVAL)} or less, none early`,
  meets: ({ longest, early }) => longest <= 1.1 * INTERVAL && early === 0,
};

export function handover({ trials }) {
  return {
    title: "Longest gap between polls when the leader goes",
    method: gapMethod(trials),
    rows: [
      gapRow("closed", SEAMLESS, { trials }),
      gapRow("crashed", SEAMLESS, { trials }),
      gapRow("navigated away", SEAMLESS, { trials }),
      gapRow("frozen", SEAMLESS, { trials }),
      gapRow("hung", atMost(2 * INTERVAL), { trials }),
    ],
  };
}
