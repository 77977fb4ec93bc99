// A page with an `EventSource` of its own. It shows what Lookout's page does, under the same names.

const show = (id, value) => {
  const output = document.querySelector(`[data-panel="${id}"] [data-value]`);
  output.dataset.value = output.textContent = value;
};
const ids = ["count", "sum", "sent", "orders"];
document.body.innerHTML = ids.map((id) => `<p data-panel="${id}" data-state="fresh"><output data-value="0"></output></p>`).join("");

const tally = { count: 0, sum: 0 };
const events = new EventSource("/events");
events.addEventListener("tick", ({ data }) => {
  const { n, sent } = JSON.parse(data);
  show("count", ++tally.count);
  show("sum", (tally.sum += n));
  show("sent", sent);
});
events.addEventListener("order", async () => show("orders", (await (await fetch("/api/orders", { cache: "no-store" })).json()).value));
