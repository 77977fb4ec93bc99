/** Runs in the page. Gives the longest since the last call, or 0 if none was over 50 ms. */
export function takeLongestTask() {
  const note = (entries) => (window.longest = Math.max(window.longest ?? 0, ...entries.map(({ duration }) => duration)));
  window.tasks ??= new PerformanceObserver((list) => note(list.getEntries()));
  window.tasks.observe({ type: "longtask" });
  const longest = note(window.tasks.takeRecords());
  window.longest = 0;
  return Math.round(longest);
}
