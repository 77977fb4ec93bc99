/** Random choices that are the same on every run. */
export function seeded(seed) {
  let state = seed;
  const pick = (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
  return { pick, maybe: (make) => (pick([true, false]) ? make() : undefined) };
}
