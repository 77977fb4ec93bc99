// What the peers' pages have in common: the same queries as Lookout's, and one number for each.

const settings = new URLSearchParams(location.search);

export const interval = Number(settings.get("interval"));
export const paths = settings.getAll("path");

export async function load(path) {
  const response = await fetch(path);
  return response.json();
}

const outputs = new Map(
  paths.map((path) => [path, document.body.appendChild(document.createElement("p"))]),
);

export function show(path, data) {
  if (!data) return;
  const output = outputs.get(path);
  output.textContent = output.dataset.value = data.value;
}
