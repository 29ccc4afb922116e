// Draws parts and edges as SVG. Tab enters the drawing once, and the arrow keys go from part to part.
"use strict";

{
  const { svg } = kb;
  const { LETTER } = kb.layout;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  // Each icon is 16 units square.
  kb.partKinds = {
    service: { one: "service", many: "Services", icon: "M8 1l6 3.5v7L8 15l-6-3.5v-7zM2 4.5L8 8l6-3.5M8 8v7" },
    datastore: { one: "store", many: "Stores", icon: "M2 4c0-3.3 12-3.3 12 0s-12 3.3-12 0v8c0 3.3 12 3.3 12 0V4M2 8c0 3.3 12 3.3 12 0" },
    queue: { one: "queue", many: "Queues", icon: "M2 3v10M5.5 3v10M9 3v10M12 5l3 3-3 3" },
    external: { one: "outside system", many: "Outside systems", icon: "M7 3H2v11h11V9M10 2h4v4M14 2L7.5 8.5" },
    resource: { one: "cloud resource", many: "Cloud resources", icon: "M4.5 13a3 3 0 0 1-.5-6 4 4 0 0 1 7.8-.8A3.4 3.4 0 0 1 11.5 13z" },
    entity: { one: "table", many: "Tables", icon: "M2 2.5h12v11H2zM2 6.5h12M6.5 6.5v7" },
  };

  const icon = (kind, transform) => svg("path", { class: "icon", d: kb.partKinds[kind].icon, transform });

  kb.partIcon = (kind) => svg("svg", { class: `part-icon ${kind}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, icon(kind));

  /** Names that differ often do so at their end, so the middle goes. */
  const shortened = (text, room) => {
    const [letters, half] = [[...text], Math.floor(room / 2)];
    return letters.length <= room + 0.5 ? text : `${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}`;
  };

  const partShape = (part, { x, y, width, height }, onclick) =>
    svg("g", {
      class: `part ${part.kind}`, transform: `translate(${x - width / 2} ${y - height / 2})`, onclick,
      role: "button", tabindex: -1, "aria-label": `${part.name}, ${kb.partKinds[part.kind].one}`,
    },
    svg("title", {}, part.name),
    svg("rect", { width, height, rx: part.kind === "queue" ? 20 : 8 }),
    icon(part.kind, `translate(10 ${height / 2 - 8})`),
    svg("text", { x: 33, y: part.note ? 18 : 25 }, shortened(part.label, (width - 44) / LETTER.name)),
    part.note && svg("text", { x: 33, y: 32, class: "caption" }, shortened(part.note, (width - 44) / LETTER.note)));

  const edgeShape = (edge, { d, tip, angle }, onclick) =>
    svg("g", { class: `edge ${edge.kind}`, onclick },
      svg("title", {}, edge.words),
      svg("path", { class: "reach", d }),
      svg("path", { class: "line", d }),
      svg("path", { class: "tip", d: "M0 0l-7 -3.2v6.4z", transform: `translate(${tip.x} ${tip.y}) rotate(${angle})` }));

  /** The nearest box in a direction, where going sideways counts double. */
  const nextTo = (boxes, part, [dx, dy]) => {
    const from = boxes.get(part);
    const ways = [...boxes].map(([other, { x, y }]) => {
      const [ahead, aside] = [(x - from.x) * dx + (y - from.y) * dy, Math.abs((x - from.x) * dy + (y - from.y) * dx)];
      return { other, length: ahead > 1 ? ahead + 2 * aside : Infinity };
    });
    return ways.reduce((best, way) => (way.length < best.length ? way : best), { other: part, length: Infinity }).other;
  };

  /**
   * Draws into a viewport. The result's `mark` shows a selection, or else returns to the part `before`.
   * `choose` takes a part, an edge or nothing.
   */
  kb.diagram = (viewport, parts, edges, choose) => {
    const plan = kb.layout.arrange(parts, edges, viewport.room());
    const shapes = new Map([...plan.boxes].map(([part, box]) => [part, partShape(part, box, () => choose(part))]));
    const lineOf = (edge) => edgeShape(edge, kb.layout.lineOf(plan, edge), () => choose(edge));
    const lines = svg("g", { "aria-hidden": "true" });
    let stop = parts.find((part) => !edges.some((edge) => edge.to === part)) ?? parts[0];

    const moveStop = (part) => {
      shapes.get(stop).tabIndex = -1;
      shapes.get((stop = part)).tabIndex = 0;
    };
    const onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") choose(stop);
      else if (ARROWS[event.key] && !event.altKey) moveStop(nextTo(plan.boxes, stop, ARROWS[event.key]));
      else return;
      event.preventDefault();
      shapes.get(stop).focus();
    };

    const drawing = svg("svg", {
      class: "diagram", viewBox: `0 0 ${plan.width} ${plan.height}`, role: "group", onkeydown,
      "aria-label": "Diagram. The arrow keys move, and Enter selects.",
      onclick: ({ target }) => target === drawing && choose(null),
    },
    plan.headings.map(({ text, x, y }) => svg("text", { class: "group", x, y }, text)),
    lines, [...shapes.values()]);
    drawing.classList.toggle("tiled", Boolean(plan.tiled));
    viewport.show(drawing, plan);
    moveStop(stop);

    const mark = ({ part, edge, found, before }) => {
      const near = edges.filter((one) => (edge ? one === edge : one.from === part || one.to === part));
      const lit = new Set(found ?? [part, ...near.flatMap((one) => [one.from, one.to])]);
      drawing.classList.toggle("dimmed", Boolean(found || part || edge));
      for (const [one, shape] of shapes) {
        shape.classList.toggle("lit", lit.has(one));
        shape.setAttribute("aria-pressed", one === part);
      }
      // The selection's edges come last, to lie on top.
      const others = [...plan.routes.keys()].filter((one) => !near.includes(one));
      kb.put(lines, others.map(lineOf), svg("g", { class: "lit" }, near.map(lineOf)));
      const first = found?.[0] ?? part ?? edge?.from ?? before;
      if (!shapes.has(first)) return;
      moveStop(first);
      viewport.reveal(shapes.get(first));
    };
    return { mark, undrawn: edges.length - plan.routes.size };
  };
}
