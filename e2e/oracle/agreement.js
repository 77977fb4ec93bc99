// Whether two texts state the same quantity. Lookout spells some units in its own way, and without a
// setting for decimals it may show one more or fewer.

const POWERS = "fpnµm kMGTPEZY";
const SCALES = {
  ...Object.fromEntries([...POWERS].map((prefix, index) => [prefix.trim(), 1000 ** (index - POWERS.indexOf(" "))])),
  ...Object.fromEntries([..."KMGTPEZY"].map((prefix, index) => [`${prefix}i`, 1024 ** (index + 1)])),
  ...{ K: 1e3, Mil: 1e6, B: 1e9, Bil: 1e9, Tri: 1e12, Quadr: 1e15 },
};
const DAY = 86400;
const SECONDS = [
  [/^ns$/, 1e-9], [/^µs$/, 1e-6], [/^(ms|milliseconds?)$/, 1e-3], [/^(s|seconds?)$/, 1], [/^(m|mins?|minutes?)$/, 60], [/^(h|hours?)$/, 3600],
  [/^(d|days?)$/, DAY], [/^(wk|weeks?)$/, 7 * DAY], [/^months?$/, 30 * DAY], [/^(y|years?)$/, 365 * DAY],
];
/** Grafana's spellings, with Lookout's. */
const SPELLINGS = [
  [/μ/, "µ"], [/\/sec²/, "/s²"], [/^f\/s²/, "ft/s²"], [/(evt|msg)s\//, "$1/"], [/\/m$/, "/min"], [/W-Min/, "Wmin"], [/^cms$/, "m³/s"],
  [/Lm$/, "lm"], [/^lux$/, "lx"], [/"Hg/, "inHg"], [/^dbm$/, "dBm"], [/^czk$/, "CZK"], [/đ/, "₫"], [/^ksi$/, "kpsi"], [/^Msi$/, "Mpsi"], [/^Gsi$/, "Gpsi"],
];

const secondsIn = (word) => SECONDS.find(([names]) => names.test(word))?.[1];
const lastDigit = (digits) => 10 ** (Number(digits.match(/e(.+)/)?.[1] ?? 0) - (digits.match(/\.(\d+)/)?.[1].length ?? 0));

/** Each way to read a text as `{ size, within, unit }`. */
function readings(text) {
  const plain = text.replaceAll(",", "").replace(/(\d+):(\d\d):(\d\d)$/, "$1h $2m $3s");
  const sign = /^-|ago$/.test(plain) ? -1 : 1;
  const parts = [...plain.matchAll(/(\d+(?:\.\d+)?(?:e[-+]?\d+)?) ?([^\d:]*)/g)];
  const found = [];
  const lengths = parts.map(([, digits, word]) => [digits, secondsIn(word.replace("ago", "").trim())]);
  if (lengths.length > 0 && lengths.every(([, unit]) => unit)) {
    const [size, [digits, unit]] = [lengths.reduce((sum, [digits, unit]) => sum + digits * unit, 0), lengths.at(-1)];
    // Grafana's year is a quarter of a day longer.
    found.push({ size: sign * size, within: lastDigit(digits) * unit + size / 1000, unit: "s" });
  }
  const [, before, digits, after] = plain.match(/^-?([^\d-]*)-?(\d+(?:\.\d+)?(?:e[-+]?\d+)?)(.*)$/) ?? [];
  const spelled = (unit) => SPELLINGS.reduce((unit, [from, to]) => unit.replace(from, to), unit.replaceAll(" ", ""));
  for (const [prefix, scale] of Object.entries(digits ? SCALES : {}).filter(([prefix]) => spelled(after).startsWith(prefix))) {
    const unit = spelled(before) + spelled(spelled(after).slice(prefix.length));
    found.push({ size: (/^[^\d]*-/.test(plain) ? -1 : 1) * digits * scale, within: 0.55 * lastDigit(digits) * scale, unit });
  }
  return found;
}

function sameInstant(grafana, lookout) {
  const time = Date.parse(lookout.replace(/( UTC)?$/, " UTC"));
  return /^\d{4}-\d\d-\d\d /.test(lookout) && Math.abs(Date.parse(`${grafana} UTC`) - time) < 1000;
}

export function textsAgree(grafana, lookout) {
  const respelled = grafana.replace("-∞", "-Inf").replace("∞", "+Inf");
  if (respelled.trim() === lookout.trim() || (grafana === "" && lookout === "–") || sameInstant(grafana, lookout)) return true;
  // Grafana writes the unit after an infinity for some units, and for others does not.
  if (/Inf/.test(lookout)) return respelled.replace(/[^-+Inf]/g, "").startsWith(lookout);
  const isNear = (a, b) => a.unit === b.unit && Math.abs(a.size - b.size) <= Math.max(a.within, b.within);
  return readings(grafana).some((a) => readings(lookout).some((b) => isNear(a, b)));
}

const NAMED = { "var(--green)": "#73bf69", "var(--red)": "#f2495c" };
const colorsAgree = (grafana, lookout) => grafana?.toLowerCase() === (NAMED[lookout] ?? lookout);
const numbersAgree = (a, b) => Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(a));

const CHECKS = {
  text: textsAgree,
  legend: (grafana, lookout) => grafana.length === lookout.length && grafana.every((text, index) => textsAgree(text, lookout[index])),
  color: colorsAgree,
  name: (grafana, lookout) => grafana === lookout,
  raw: (grafana, lookout) => typeof grafana !== "number" || !Number.isFinite(grafana) || numbersAgree(grafana, Number(lookout)),
  fraction: (grafana, lookout) => !Number.isFinite(grafana) || numbersAgree(Math.min(1, Math.max(0, grafana)), lookout),
  percentChange: (grafana, lookout) => (Number.isFinite(grafana) ? numbersAgree(grafana, lookout) : lookout === null),
};

/** A line for each of `keys` in which what the two draw differs. */
export function differences(grafana, lookout, keys, place = "") {
  const say = (where, a, b) => [`${where}: Grafana ${JSON.stringify(a)}, Lookout ${JSON.stringify(b)}`];
  if (Array.isArray(grafana)) {
    const outline = (items) => items?.map((item) => item.name ?? item.text ?? outline(item));
    if (grafana.length !== lookout?.length) return say(place, outline(grafana), outline(lookout));
    return grafana.flatMap((item, index) => differences(item, lookout[index], keys, `${place}/${item.name ?? index}`));
  }
  const differing = keys.filter((key) => key in grafana && !CHECKS[key](grafana[key], lookout[key]));
  const own = differing.flatMap((key) => say(`${place} ${key}`, grafana[key], lookout[key]));
  return [...own, ...(grafana.cells ? differences(grafana.cells, lookout.cells, keys, place) : [])];
}
