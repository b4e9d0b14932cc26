// The views of queries and jobs. Their kind is "queries" or "jobs".
import {bytes, count, duration, element, faint, link, table} from "./elements.js";
import {graph} from "./graph.js";

const status = ({Status}) => element("span", {className: `status ${Status}`}, Status);
const named = ({Name, Place}) => [Name || "Gather", Place && faint(` at ${Place}`)];
const took = ["Time", work => duration(work.Took), "number"];
const read = ["Shuffle read", work => bytes(work.ShuffleRead), "number"];
const written = ["Shuffle written", work => bytes(work.ShuffleWritten), "number"];
const spilled = ["Spilled", work => bytes(work.Spilled), "number"];
const locality = ["Local", ({Local, Remote}) => Local + Remote ? `${count(Local)} of ${count(Local + Remote)}` : "–", "number"];
const progress = ["Partitions", ({Done, Partitions}) => [element("progress", {max: Partitions || 1, value: Done}), `${count(Done)} / ${count(Partitions)}`]];

export const taskTotals = [locality, read, written, spilled];

function cancel(kind, {ID, Status}) {
  return Status === "running" && element("button", {value: `data/${kind}/${ID}/cancel`}, "Cancel");
}

export function list(kind, all) {
  return table(all, `No ${kind} have run yet.`,
    ["#", work => work.ID, "number"],
    ["Status", status],
    ["", work => cancel(kind, work)],
    [kind === "jobs" ? "Last stage" : "Query", work => [link(`#${kind}/${work.ID}`, work.Name || "Gather"), work.Place && faint(` at ${work.Place}`)], "wide"],
    ["Started", work => new Date(work.Started).toLocaleTimeString()],
    took, progress, written, spilled);
}

export function details(kind, work) {
  if (!work) {
    return element("p", {className: "empty"}, "This is no longer kept.");
  }
  const tasks = work.Stages.flatMap(stage => stage.Tasks.map(task => ({...task, Stage: stage.ID})));
  return [
    element("h1", {}, `${kind === "jobs" ? "Job" : "Query"} ${work.ID}`, status(work), faint(duration(work.Took)),
      work.Query > 0 && faint(link(`#queries/${work.Query}`, `of query ${work.Query}`)), cancel(kind, work)),
    element("pre", {}, named(work)),
    work.Error && element("pre", {className: "failed"}, work.Error),
    work.Plan.length > 0 && [element("h2", {}, "Plan ", faint("with each operator's rows, and its time on all cores")), planGraph(work.Plan)],
    element("h2", {}, "Stages"),
    stageTable(work.Stages),
    element("h2", {}, "Stage graph"),
    stageGraph(work.Stages),
    element("h2", {}, "Tasks"),
    table(tasks, "No task has started.",
      ["#", task => task.ID, "number"], ["Stage", task => task.Stage, "number"], ["Status", status], ["Executor", task => task.Executor],
      ["Error", task => task.Error, "wide"], took, ["Partitions", task => count(task.Partitions), "number"], ...taskTotals),
  ];
}

function stageTable(stages) {
  const skew = ({Slowest, Mean}) => element("span", {className: Slowest > Math.max(4 * Mean, 500) ? "skewed" : ""},
    Mean > 0 ? `${duration(Slowest)}, ${(Slowest / Mean).toFixed(1)} × mean` : "–");
  return table(stages, "No stage had to run.",
    ["#", stage => stage.ID, "number"], ["Job", stage => link(`#jobs/${stage.Job}`, stage.Job), "number"], ["Status", status],
    ["Steps", named, "wide"], took, progress, ["Slowest partition", skew, "number"], ...taskTotals);
}

function planGraph(plan) {
  const longest = Math.max(...plan.map(operator => operator.Took)) || 1, path = [];
  const nodes = plan.map(({Depth, Text, Measured, Rows, Took}) => {
    const [title, ...detail] = Text.split(" ");
    const withoutFolders = detail.join(" ").replace(title === "Scan" ? /\S*\// : "", "");
    const node = {title, detail: withoutFolders, tip: Text, figures: Measured ? `${count(Rows)} rows · ${duration(Took)}` : "", share: Took / longest, inputs: []};
    path[Depth - 1]?.inputs.push(node);
    path[Depth] = node;
    return node;
  });
  return graph(nodes.toReversed(), true);
}

function stageGraph(stages) {
  const nodes = [], byID = new Map();
  const add = (id, node) => {
    byID.set(id, node);
    nodes.push(node);
    return node;
  };
  for (const {ID, Name, Parents, Status, Took, Done, Partitions} of stages) {
    const inputs = Parents.map(id => byID.get(id) ?? add(id, {title: `Stage ${id}`, detail: "computed earlier", figures: "", share: 0, inputs: []}));
    add(ID, {title: `Stage ${ID}`, detail: Name || "Gather", figures: `${Status} · ${duration(Took)}`, share: Done / Partitions, inputs});
  }
  return graph(nodes, false);
}
