// TanStack Query polls in the tab that broadcast-channel elects, and its own plugin shares the
// results. A tab that opens with nothing to show loads once for itself.

import { broadcastQueryClient } from "@tanstack/query-broadcast-client-experimental";
import { QueryClient } from "@tanstack/query-core";
import { BroadcastChannel, createLeaderElection } from "broadcast-channel";
import { observeQueries } from "./observe.js";
import { interval } from "./page.js";

const queryClient = new QueryClient({ defaultOptions: { queries: { staleTime: interval } } });
broadcastQueryClient({ queryClient });
const setOptions = observeQueries(queryClient);

createLeaderElection(new BroadcastChannel("election"))
  .awaitLeadership()
  .then(() => setOptions({ refetchInterval: interval, refetchIntervalInBackground: true }));
