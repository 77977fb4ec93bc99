import { QueryObserver } from "@tanstack/query-core";
import { load, paths, show } from "./page.js";

/** Does what `useQuery` does, for every path. Returns a function that replaces the options. */
export function observeQueries(client, options) {
  const query = (path) => ({ queryKey: [path], queryFn: () => load(path) });
  client.mount();
  const observers = paths.map((path) => {
    const observer = new QueryObserver(client, { ...query(path), ...options });
    observer.subscribe(({ data }) => show(path, data));
    return { path, observer };
  });
  return (options) => {
    for (const { path, observer } of observers) observer.setOptions({ ...query(path), ...options });
  };
}
