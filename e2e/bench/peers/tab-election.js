// The tab that tab-election elects polls, and shares the results as its state.

import { Tab } from "tab-election";
import { interval, load, paths, show } from "./page.js";

const tab = new Tab("bench");

tab.addEventListener("state", ({ data }) => paths.forEach((path) => show(path, data[path])));

async function poll(path) {
  const data = await load(path);
  tab.setState({ ...tab.getState(), [path]: data });
}

tab.waitForLeadership(() => {
  paths.forEach(poll);
  setInterval(() => paths.forEach(poll), interval);
});
