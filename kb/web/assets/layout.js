// Where the boxes of a diagram go, and the lines between them.
"use strict";

{
  // Past this, layers take seconds to work out, and their lines can no longer be followed.
  const MOST_PARTS = 70;
  const MOST_EDGES = 130;
  const HEIGHT = 46;
  const MARGIN = 20;
  const TILE = { width: 172, gap: 12, heading: 34 };

  const isSmall = (parts, edges) => parts.length <= MOST_PARTS && edges.length <= MOST_EDGES;

  /** Gives { width, height, boxes, routes, headings, tiled }. A box has the `x` and `y` of its middle. */
  function arrange(parts, edges, room) {
    return isSmall(parts, edges) && edges.length ? inLayers(parts, edges, room) : inTiles(parts, edges, room);
  }

  function inLayers(parts, edges, room) {
    const joined = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
    const graph = new dagre.graphlib.Graph({ multigraph: true });
    const rankdir = room.width < room.height ? "TB" : "LR";
    graph.setGraph({ rankdir, nodesep: 14, ranksep: 48, edgesep: 10, marginx: MARGIN, marginy: MARGIN });
    for (const part of joined) graph.setNode(part.key, { width: widthOf(part), height: HEIGHT });
    for (const edge of edges) graph.setEdge(edge.from.key, edge.to.key, {}, edge.kind);
    dagre.layout(graph, { useDynamic: false });
    const { width, height } = graph.graph();
    const plan = {
      width,
      height,
      boxes: new Map([...joined].map((part) => [part, graph.node(part.key)])),
      routes: new Map(edges.map((edge) => [edge, graph.edge(edge.from.key, edge.to.key, edge.kind).points])),
      headings: [],
    };
    addTiles(plan, "With no known edge", parts.filter((part) => !joined.has(part)));
    return plan;
  }

  function inTiles(parts, edges, room) {
    const plan = { width: room.width - 2, height: 0, boxes: new Map(), routes: new Map(), headings: [], tiled: true };
    for (const group of new Set(parts.map((part) => part.group))) {
      addTiles(plan, group, parts.filter((part) => part.group === group));
    }
    for (const edge of edges) plan.routes.set(edge, arc(plan.boxes.get(edge.from), plan.boxes.get(edge.to)));
    return plan;
  }

  function addTiles(plan, heading, parts) {
    if (!parts.length) return;
    plan.width = Math.max(plan.width, 2 * MARGIN + TILE.width);
    const across = plan.width - 2 * MARGIN + TILE.gap;
    const columns = Math.max(1, Math.round(across / (TILE.width + TILE.gap)));
    const top = plan.height + TILE.heading;
    plan.headings.push({ text: `${heading} · ${parts.length}`, x: MARGIN, y: top - 10 });
    parts.forEach((part, index) => {
      const width = across / columns - TILE.gap;
      const x = MARGIN + (index % columns) * (width + TILE.gap) + width / 2;
      const y = top + Math.floor(index / columns) * (HEIGHT + TILE.gap) + HEIGHT / 2;
      plan.boxes.set(part, { x, y, width, height: HEIGHT });
      plan.height = y + HEIGHT / 2 + MARGIN;
    });
  }

  // From one tile's edge to another's. Between those of one row it dips below them.
  function arc(from, to) {
    const down = Math.sign(to.y - from.y);
    const start = { x: from.x - 8, y: from.y + ((down || 1) * HEIGHT) / 2 };
    const end = { x: to.x + 8, y: to.y - ((down || -1) * HEIGHT) / 2 };
    const reach = Math.max(16, Math.abs(end.y - start.y) / 3);
    return [start, { x: start.x, y: start.y + (down || 1) * reach }, { x: end.x, y: end.y - (down || -1) * reach }, end];
  }

  function widthOf(part) {
    return Math.min(240, 46 + Math.max(7.4 * part.name.length, 6 * part.caption.length));
  }

  /** A smooth line that starts and ends on its outer points. */
  function curve([start, ...rest]) {
    const bends = rest.slice(0, -1).map((point, index) => {
      const next = rest[index + 1];
      const end = next === rest.at(-1) ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
      return `Q${point.x} ${point.y} ${end.x} ${end.y}`;
    });
    return `M${start.x} ${start.y}${bends.join("") || `L${rest[0].x} ${rest[0].y}`}`;
  }

  kb.layout = { arrange, curve, isSmall };
}
