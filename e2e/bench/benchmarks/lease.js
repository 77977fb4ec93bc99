import { atMost, gapRow } from "../gaps.js";
import { INTERVAL } from "../stage.js";
import { requestRate } from "./requests.js";

export function lease({ trials }) {
  const insecure = true;
  return {
    title: "Without Web Locks",
    method:
      "The methods of `requests` and `handover`, on a plain-HTTP host that is not localhost. " +
      "There Lookout elects by a lease and broadcast-channel by messages; tab-election needs locks.",
    rows: [
      requestRate("Requests per query per interval, 6 tabs", (stage) => stage.openTabs(6), { insecure }),
      gapRow("closed", atMost(1.3 * INTERVAL), { trials, insecure }),
      gapRow("crashed", atMost(INTERVAL + 3000), { trials, insecure }),
    ],
  };
}
