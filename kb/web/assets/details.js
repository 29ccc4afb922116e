// The panel beside a diagram: an edge's evidence, or all that is known of a part.
"use strict";

{
  const { h } = kb;
  const FEW = 8;

  kb.partButton = (part, choose) => h("button.bare", { onclick: () => choose(part) }, kb.partIcon(part.kind), part.name);

  const section = (title, items) => {
    if (!items.length) return null;
    const list = (some) => h("ul", {}, some.map((item) => h("li", {}, item)));
    const shown = items.length > FEW + 2 ? FEW : items.length;
    return h("section", {}, h("h3.label", {}, title), list(items.slice(0, shown)),
      shown < items.length && h("details", {}, h("summary.quiet", {}, `${items.length - shown} more`), list(items.slice(shown))));
  };

  const words = (title, items) => items.length > 0 && section(title, [items.map((item) => [h("code", {}, item), " "])]);
  const place = ({ repo, path, line }) => [repo, path, line].filter(Boolean).join(":");
  const quoted = (item) => [h("span.quiet", {}, place(item)), item.gone && [" ", kb.badge("gone", "warn")], item.text && h("pre", {}, item.text)];
  const stale = ({ stale }) => stale && kb.notice("warn", "Stale: its evidence is no longer in the code.");

  const steps = (list) =>
    list.length > 0 && h("ul.flow", {}, list.map((step) =>
      h("li", { class: `step-${step.kind}` }, h("span", { title: step.path && place(step) }, step.name), step.note && h("span.quiet", {}, ` ${step.note}`), steps(step.steps))));

  /** Tracing reads the code, so the flows are loaded only once one is opened. */
  const endpoint = (part, route) => {
    const body = h("div", {}, h("p.quiet", {}, "Tracing…"));
    const show = (flows) => {
      const flow = Object.hasOwn(flows[part.id] ?? {}, route) && flows[part.id][route];
      const untraced = `Not traced here. Run \`kb flow "${route}" --service ${part.name}\`.`;
      return (flow && steps(flow.steps)) || h("p.quiet", {}, flow ? `No flow: ${flow.note}.` : kb.message(untraced));
    };
    const ontoggle = async () => kb.put(body, await kb.load("map/flows").then(show, kb.failure));
    return h("details.endpoint", { ontoggle }, h("summary", {}, route), body);
  };

  const aboutPart = ({ part, decisions, coupled }, edges) => [
    stale(part),
    section("Decisions", decisions.map((one) => [kb.recordLink(one), " ", kb.standing(one)])),
    edges,
    section("Endpoints and their flows", part.endpoints.map((route) => endpoint(part, route))),
    words("Columns", part.columns),
    section("Changes together with", coupled.map((one) => [h("span.place", {}, one.path), h("div.quiet", {}, ` in ${one.together} of ${one.of} commits`)])),
    section("Dependencies", part.dependencies),
    section("Declared in", part.evidence.map(quoted)),
  ];

  const aboutEdge = (edge) => [
    stale(edge),
    words("Topics", edge.topics),
    words("Through", edge.through),
    section("Evidence", edge.evidence.map(quoted)) ?? h("p.quiet", {}, "A person added this edge, and gave no evidence."),
  ];

  const edgesOf = ({ edges }, part, choose) => {
    const row = (edge, other) => h("span.split", {}, kb.partButton(other, choose),
      h("button.bare.verb", { onclick: () => choose(edge), "aria-label": `Evidence that ${edge.words}` }, `${edge.verb} ›`));
    return [
      section("Depends on", edges.filter((edge) => edge.from === part).map((edge) => row(edge, edge.to))),
      section("Needed by", edges.filter((edge) => edge.to === part).map((edge) => row(edge, edge.from))),
    ];
  };

  const overview = ({ parts, edges }, choose) => {
    const counts = new Map(parts.map((part) => [part, 0]));
    for (const end of edges.flatMap((edge) => [edge.from, edge.to])) counts.set(end, counts.get(end) + 1);
    const busiest = [...counts].filter(([, count]) => count).sort(([, a], [, b]) => b - a).slice(0, FEW);
    return [
      h("h2", {}, `${kb.counted(parts.length, "part")}, ${kb.counted(edges.length, "edge")}`),
      h("p.quiet", {}, "Select a part for its decisions and details, or an edge for its evidence."),
      section("Most connected", busiest.map(([part, count]) => h("span.split", {}, kb.partButton(part, choose), h("span.quiet", {}, count)))),
    ];
  };

  kb.showDetails = async (panel, { graph, whole, part, edge, found, past, choose }) => {
    panel.scrollTop = 0;
    if (found?.length) return kb.put(panel, h("h2", {}, "Matches"), section("Enter selects the first", found.map((one) => kb.partButton(one, choose))));
    if (!part && !edge) return kb.put(panel, overview(whole, choose));
    const owner = part ?? edge.from;
    const edges = part && edgesOf(graph, part, choose);
    const body = h("div", { "aria-busy": "true" });
    kb.put(panel,
      h("button.bare.close", { "aria-label": "Close", onclick: () => choose(null) }, "×"),
      h("h2", {}, part ? part.name : edge.words),
      part ? h("p.quiet", {}, [kb.partKinds[part.kind].one, part.note, part.grounding].filter(Boolean).join(" · "))
        : h("p.split", {}, kb.partButton(edge.from, choose), kb.partButton(edge.to, choose)),
      body);
    const about = (details) => (part ? aboutPart(details, edges) : aboutEdge(details.edges[`${edge.kind} ${edge.to.id}`]));
    kb.put(body, past
      ? [edges, h("p.quiet", {}, kb.message(`\`kb graph ${owner.name} --at ${past}\` has the evidence of that day.`))]
      : await kb.load(`map/parts/${owner.key}`).then(about, kb.failure));
    body.ariaBusy = "false";
  };
}
