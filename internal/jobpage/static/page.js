// Shows the view that the address names, and keeps it up to date.
import {bytes, count, element, faint, table} from "./elements.js";
import {details, list, taskTotals} from "./work.js";

const views = {
  queries: (data, id) => id ? details("queries", data) : list("queries", data),
  jobs: (data, id) => id ? details("jobs", data) : list("jobs", data),
  executors: ({Executors, Used, Limit, Spilled}) => [
    table(Executors, "There is no executor.",
      ["Executor", e => e.ID], ["Host", e => e.Host || "this machine", "wide"], ["Cores", e => e.Slots, "number"],
      ["Running tasks", e => e.Running, "number"], ["Ended", e => count(e.Ended), "number"], ["Failed", e => count(e.Failed), "number"], ...taskTotals),
    element("p", {}, "Driver's memory ", element("progress", {max: Limit, value: Used}), `${Used ? bytes(Used) : "none"} of ${bytes(Limit)}`,
      Spilled > 0 && `, and ${bytes(Spilled)} spilled so far`),
  ],
  cached: data => table(data, "Nothing is cached.",
    ["Data", c => [c.Name, c.Place && faint(` at ${c.Place}`)], "wide"], ["Level", c => c.Level],
    ["Partitions", c => count(c.Partitions), "number"], ["Size", c => bytes(c.Bytes), "number"]),
  settings: data => table(Object.entries(data), "Nothing is set.", ["Key", ([key]) => key], ["Value", ([, value]) => element("code", {title: value}, value), "wide"]),
};

const main = document.querySelector("main");
let shown = "", pressed = false;

async function refresh() {
  const hash = location.hash, [, name, id] = /^#(\w+)(\/\d+)?$/.exec(hash) ?? [];
  const view = Object.hasOwn(views, name) ? name : "queries";
  const text = await fetch(`data/${view}${id ?? ""}`).then(answer => answer.ok ? answer.text() : null, () => null);
  document.getElementById("ended").hidden = text !== null;
  // New elements would lose a click or a selection.
  const busy = shown.startsWith(`${hash} `) && (pressed || !getSelection().isCollapsed);
  if (text === null || busy || hash !== location.hash || shown === `${hash} ${text}`) {
    return;
  }
  shown = `${hash} ${text}`;
  const scrolled = [...main.querySelectorAll(".scrolls, pre")].map(part => [part.scrollLeft, part.scrollTop]);
  main.replaceChildren(...[views[view](JSON.parse(text), id)].flat(2).filter(Boolean));
  main.querySelectorAll(".scrolls, pre").forEach((part, i) => part.scrollTo(...scrolled[i] ?? [0, 0]));
  document.querySelectorAll("nav a").forEach(tab => tab.classList.toggle("current", tab.hash === `#${view}`));
}

addEventListener("hashchange", refresh);
addEventListener("pointerdown", () => pressed = true);
for (const event of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(event, () => pressed = false);
}
main.addEventListener("click", ({target}) => {
  if (target instanceof HTMLButtonElement) {
    fetch(target.value, {method: "POST"}).finally(refresh);
  }
});
setInterval(() => document.hidden || refresh(), 1000);
refresh();

const {Name, ID, Master} = await (await fetch("data/application")).json();
document.title = `${Name} · gosql`;
document.getElementById("application").textContent = `${Name} · ${Master} · ${ID}`;
