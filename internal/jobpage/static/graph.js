import {element} from "./elements.js";

const width = 216, height = 66, gapX = 30, gapY = 18;

// Draws nodes {title, detail, tip, figures, share, inputs}, listed inputs first. Data flows down, or else to the right.
export function graph(nodes, flowsDown) {
  const {places, levels, lanes} = layOut(nodes);
  const corner = node => {
    const {level, lane} = places.get(node);
    const [column, row] = flowsDown ? [lane, level] : [level, lane];
    return [column * (width + gapX), row * (height + gapY)];
  };
  const edges = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const boxes = nodes.map(node => {
    const [x, y] = corner(node);
    edges.append(...node.inputs.map(input => edge(corner(input), [x, y], flowsDown)));
    return box(node, x, y);
  });
  const drawing = element("div", {className: "graph"}, edges, boxes);
  const [columns, rows] = flowsDown ? [lanes, levels] : [levels, lanes];
  Object.assign(drawing.style, {width: `${columns * (width + gapX) - gapX}px`, height: `${rows * (height + gapY) - gapY}px`});
  return element("div", {className: "scrolls"}, drawing);
}

// A node lies just before its nearest reader, in the first free lane from that reader's.
function layOut(nodes) {
  const places = new Map(), distances = new Map(), taken = new Set();
  for (const node of nodes.toReversed()) {
    const distance = distances.get(node) ?? 0;
    distances.set(node, distance);
    node.inputs.forEach(input => distances.set(input, Math.max(distances.get(input) ?? 0, distance + 1)));
  }
  const levels = Math.max(0, ...distances.values()) + 1;
  let lanes = 0;
  const place = (node, from) => {
    if (!places.has(node)) {
      const level = levels - 1 - distances.get(node);
      let lane = from;
      while (taken.has(`${level} ${lane}`)) {
        lane++;
      }
      taken.add(`${level} ${lane}`);
      places.set(node, {level, lane});
      lanes = Math.max(lanes, lane + 1);
      node.inputs.forEach(input => place(input, lane));
    }
  };
  nodes.filter(node => distances.get(node) === 0).forEach(node => place(node, lanes));
  return {places, levels, lanes};
}

function box({title, detail, tip = detail, figures, share}, x, y) {
  const bar = element("span", {className: "share"});
  bar.style.width = `${100 * share}%`;
  const made = element("div", {className: "box", title: tip},
    element("strong", {}, title), element("small", {}, detail || " "), element("span", {}, figures), bar);
  Object.assign(made.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`});
  return made;
}

function edge([fromX, fromY], [toX, toY], flowsDown) {
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", flowsDown
    ? `M${fromX + width / 2} ${fromY + height} V${toY - gapY / 2} H${toX + width / 2} V${toY}`
    : `M${fromX + width} ${fromY + height / 2} H${toX - gapX / 2} V${toY + height / 2} H${toX}`);
  return path;
}
