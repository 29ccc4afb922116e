// Where the boxes of a diagram go, and the lines between them.
"use strict";

{
  // Past this, layers take seconds to work out, and their lines can no longer be followed.
  const [MOST_PARTS, MOST_EDGES] = [70, 130];
  // Lines to something that nearly everything uses, such as a collector of logs, would hide the structure.
  const HUB = { users: 8, share: 1 / 3 };
  const [HEIGHT, MARGIN, GAP] = [40, 20, 12];
  const TILE = { width: 150, gap: 10, heading: 30, scale: 0.85 };
  // The width of a letter, in the widest of the usual system fonts.
  const LETTER = { name: 8.4, note: 6.2 };
  // The scale at which a drawing opens that is too large to be read whole.
  const COMFORTABLE = 0.7;
  const EXTENT = { x: "width", y: "height" };

  const isSmall = (parts, edges) => parts.length <= MOST_PARTS && edges.length <= MOST_EDGES;

  /** A consumer's edge starts at the service, but its messages come the other way. */
  const endsOf = (edge) => (edge.kind === "consumes" ? [edge.to, edge.from] : [edge.from, edge.to]);

  const widthOf = (part) => Math.min(260, 47 + Math.max(LETTER.name * part.label.length, LETTER.note * (part.note?.length ?? 0)));

  const hubsOf = (parts, edges) => {
    const least = Math.max(HUB.users, HUB.share * parts.length);
    const hubs = parts.filter((part) => edges.filter((edge) => edge.to === part).length >= least);
    const hasMore = edges.some((edge) => !hubs.includes(edge.from) && !hubs.includes(edge.to));
    return hasMore ? hubs : [];
  };

  /** The library keeps long lines straight, which spreads the layers out. This slides each together, in its order. */
  const squeeze = (points, axis, span, wanted) => {
    const cross = axis === "x" ? "y" : "x";
    const sizeOf = (point) => (point[EXTENT[cross]] ?? 0) + GAP;
    const layers = [...new Set(points.map((point) => point[axis]))].map((level) =>
      points.filter((point) => point[axis] === level).sort((a, b) => a[cross] - b[cross]));
    const packed = layers.map((layer) => layer.reduce((sum, point) => sum + sizeOf(point), 2 * MARGIN));
    const narrowed = Math.max(wanted, ...packed);
    if (narrowed >= span) return span;
    for (const layer of layers) {
      let [low, high] = [MARGIN, narrowed - MARGIN];
      for (const point of layer) {
        point[cross] = Math.max((point[cross] * narrowed) / span, low + sizeOf(point) / 2);
        low = point[cross] + sizeOf(point) / 2;
      }
      for (const point of layer.toReversed()) {
        point[cross] = Math.min(point[cross], high - sizeOf(point) / 2);
        high = point[cross] - sizeOf(point) / 2;
      }
    }
    return narrowed;
  };

  /** The library places the boxes. Lines cross each layer straight, and bend only between layers, so they miss the boxes. */
  const inLayers = (edges, axis, room) => {
    const joined = [...new Set(edges.flatMap(endsOf))];
    const graph = new dagre.graphlib.Graph({ multigraph: true });
    graph.setGraph({ rankdir: axis === "x" ? "LR" : "TB", nodesep: GAP, ranksep: axis === "x" ? 56 : 40, edgesep: 6, marginx: MARGIN, marginy: MARGIN });
    for (const part of joined) graph.setNode(part.key, { width: widthOf(part), height: HEIGHT });
    for (const edge of edges) graph.setEdge(...endsOf(edge).map((part) => part.key), {}, edge.kind);
    dagre.layout(graph, { useDynamic: false });

    const boxes = new Map(joined.map((part) => [part, graph.node(part.key)]));
    const [layers, extent] = [new Map(), EXTENT[axis]];
    for (const box of boxes.values()) layers.set(box[axis], Math.max(box[extent], layers.get(box[axis]) ?? 0));
    for (const box of boxes.values()) box[extent] = layers.get(box[axis]);

    const crossingsOf = (edge) =>
      graph.edge(...endsOf(edge).map((part) => part.key), edge.kind).points.slice(1, -1).filter((point) => layers.has(point[axis]));
    const size = { width: graph.graph().width, height: graph.graph().height };
    const breadth = axis === "x" ? "height" : "width";
    const scale = Math.min(1, Math.max(COMFORTABLE, room[extent] / size[extent]));
    size[breadth] = squeeze([...boxes.values(), ...edges.flatMap(crossingsOf)], axis, size[breadth], room[breadth] / scale);

    const routeOf = (edge) => {
      const [from, to] = endsOf(edge);
      const way = Math.sign(boxes.get(to)[axis] - boxes.get(from)[axis]);
      const side = (point, sign) => ({ x: point.x, y: point.y, [axis]: point[axis] + (sign * way * layers.get(point[axis])) / 2 });
      const passes = crossingsOf(edge).flatMap((point) => [side(point, -1), side(point, 1)]);
      return { axis, points: [side(boxes.get(from), 1), ...passes, side(boxes.get(to), -1)] };
    };
    return { ...size, boxes, routes: new Map(edges.map((edge) => [edge, routeOf(edge)])), headings: [] };
  };

  const addTiles = (plan, heading, parts) => {
    if (!parts.length) return;
    const tile = Math.max(TILE.width, ...parts.map(widthOf).sort((a, b) => a - b).slice(0, Math.ceil(0.8 * parts.length)));
    plan.width = Math.max(plan.width, 2 * MARGIN + tile);
    const across = plan.width - 2 * MARGIN + TILE.gap;
    const columns = Math.max(1, Math.floor(across / (tile + TILE.gap)));
    const [top, width] = [Math.max(plan.height, MARGIN / 2) + TILE.heading, across / columns - TILE.gap];
    plan.headings.push({ text: heading, x: MARGIN, y: top - 10 });
    parts.forEach((part, index) => {
      const x = MARGIN + (index % columns) * (width + TILE.gap) + width / 2;
      const y = top + Math.floor(index / columns) * (HEIGHT + TILE.gap) + HEIGHT / 2;
      plan.boxes.set(part, { x, y, width, height: HEIGHT });
      plan.height = y + HEIGHT / 2 + MARGIN / 2;
    });
  };

  /** Straight from box to box. Within one row it dips below them. */
  const direct = (from, to) => {
    const down = Math.sign(to.y - from.y);
    const start = { x: from.x - 10, y: from.y + ((down || 1) * HEIGHT) / 2 };
    const end = { x: to.x + 10, y: to.y - ((down || -1) * HEIGHT) / 2 };
    return { axis: "y", points: [start, end], dip: down ? 0 : 18 };
  };

  /**
   * Gives { width, height, boxes, routes, headings, tiled }. A box has the `x` and `y` of its middle.
   * An edge that has no route is drawn only while it is selected.
   */
  const arrange = (parts, edges, room) => {
    const hubs = isSmall(parts, edges) ? hubsOf(parts, edges) : parts;
    const layered = edges.filter((edge) => edge.from !== edge.to && !hubs.includes(edge.from) && !hubs.includes(edge.to));
    if (!layered.length) {
      const plan = { width: (room.width - 2) / TILE.scale, height: 0, boxes: new Map(), routes: new Map(), headings: [], tiled: true };
      for (const group of new Set(parts.map((part) => part.group))) addTiles(plan, group, parts.filter((part) => part.group === group));
      return plan;
    }
    const planAlong = (axis) => {
      const plan = inLayers(layered, axis, room);
      const loose = parts.filter((part) => !plan.boxes.has(part) && !hubs.includes(part));
      addTiles(plan, "Used by many", hubs);
      addTiles(plan, hubs.length ? "With no other edge" : "With no edge to another", loose);
      return { ...plan, scale: Math.min(1, room.width / plan.width, room.height / plan.height) };
    };
    const across = planAlong("x");
    const down = across.scale < 1 && planAlong("y");
    return down && down.scale > across.scale ? down : across;
  };

  /** An edge's line as an SVG path, with the place and the angle of its tip. */
  const lineOf = (plan, edge) => {
    const { axis, points, dip = 0 } = plan.routes.get(edge) ?? direct(...endsOf(edge).map((part) => plan.boxes.get(part)));
    const pair = ({ x, y }) => `${x} ${y}`;
    const bends = points.slice(1).map((point, index) => {
      const middle = { [axis]: (points[index][axis] + point[axis]) / 2 + dip };
      return `C${pair({ ...points[index], ...middle })} ${pair({ ...point, ...middle })} ${pair(point)}`;
    });
    const [before, tip] = points.slice(-2);
    return { d: `M${pair(points[0])}${bends.join("")}`, tip, angle: (axis === "x" ? 0 : 90) + (tip[axis] > before[axis] ? 0 : 180) };
  };

  kb.layout = { COMFORTABLE, LETTER, arrange, isSmall, lineOf };
}
