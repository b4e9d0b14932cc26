// Elements are built from nodes and text, never from markup, so users' text stays text.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(child => child || child === 0));
  return made;
}

// A column is [heading, a row's cell, class].
export function table(rows, ifEmpty, ...columns) {
  if (rows.length === 0) {
    return element("p", {className: "empty"}, ifEmpty);
  }
  const headings = columns.map(([heading, , className = ""]) => element("th", {className}, heading));
  const cells = row => columns.map(([, cell, className = ""]) => element("td", {className}, cell(row)));
  return element("table", {}, element("tr", {}, headings), rows.map(row => element("tr", {}, cells(row))));
}

export const link = (href, text) => element("a", {href, title: text}, text);
export const faint = text => element("small", {}, text);
export const count = n => n.toLocaleString("en");

export function duration(ms) {
  if (ms < 1000) {
    return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  }
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(n) / 10), 4);
  return n === 0 ? "–" : `${(n / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}
