// TanStack Query with its defaults: every visible tab polls, and hidden ones pause.

import { QueryClient } from "@tanstack/query-core";
import { observeQueries } from "./observe.js";
import { interval } from "./page.js";

observeQueries(new QueryClient(), { refetchInterval: interval });
