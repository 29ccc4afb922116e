// A diagram with its controls, its legend and the panel beside it. Its state is in the address.
"use strict";

{
  const { h } = kb;
  const ZOOM_STEP = 1.3;
  const LINES = { calls: "calls", uses: "uses", publishes: "messages", consumes: "messages", references: "refers to", relates_to: "refers to" };
  const NO_LIBRARY =
    "This copy of kb was built without its layout library, dagre, so the diagram is shown as a list. " +
    "Install kb again where the npm registry can be reached, or set `npm_config_registry` first.";

  const graphOf = (outline) => {
    const kinds = Object.keys(kb.partKinds);
    const parts = outline.parts.map((part) => {
      const { one, many } = kb.partKinds[part.kind];
      return { ...part, caption: part.note ?? one, group: many };
    });
    const edges = outline.edges.map(([start, kind, end]) => {
      const [from, to, verb] = [parts[start], parts[end], kind.replace("_", " ")];
      return { from, to, kind, verb, id: `${from.id} ${kind} ${to.id}`, words: `${from.name} ${verb} ${to.name}` };
    });
    return { parts: parts.toSorted((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind)), edges };
  };

  const only = ({ parts, edges }, keeps) => ({
    parts: parts.filter(keeps),
    edges: edges.filter((edge) => keeps(edge.from) && keeps(edge.to)),
  });

  const around = ({ parts, edges }, part) => {
    const own = edges.filter((edge) => edge.from === part || edge.to === part);
    const ends = new Set([part, ...own.flatMap((edge) => [edge.from, edge.to])]);
    return { parts: parts.filter((one) => ends.has(one)), edges: own };
  };

  /** The cloud resources that the selection is or touches. They are drawn even while the others are switched off. */
  const revealedBy = (graph, part, edge) => {
    if (edge) return [edge.from, edge.to].filter((one) => one.kind === "resource");
    return part ? around(graph, part).parts.filter((one) => one.kind === "resource") : [];
  };

  const asList = ({ parts, edges }, choose) =>
    h("ul.rows.part-list", {}, parts.map((part) =>
      h("li", {}, kb.partButton(part, choose), " ", h("span.quiet", {}, part.caption),
        h("ul", {}, edges.filter((edge) => edge.from === part).map((edge) =>
          h("li", {}, h("button.bare", { onclick: () => choose(edge) }, `${edge.verb} ${edge.to.name}`)))))));

  /**
   * Fills `host`, which must be in the document. `state` has the address's parameters, and is kept up to date.
   * `past` is the day of an outline that is not today's.
   */
  kb.explorer = (host, outline, state, past) => {
    const graph = graphOf(outline);
    const kinds = [...new Set(graph.parts.map((part) => part.kind))];
    const canDraw = typeof dagre !== "undefined";
    const viewport = kb.viewport();
    const [stage, hint, panel] = [h("div.stage"), h("p.quiet.hint", { role: "status" }), h("aside.panel.card", { "aria-label": "Details", tabindex: -1 })];
    // Resources often outnumber all else, and would leave no picture of it.
    const crowded = kinds.includes("service") || (kinds.length > 1 && !kb.layout.isSmall(graph.parts, graph.edges));
    const hidden = () => (state.hide ?? (crowded ? "resource" : "")).split(",").filter((kind) => kinds.includes(kind));
    let drawn, diagram, centre;

    const change = (changes) => {
      Object.assign(state, changes);
      kb.setParams(changes);
      update();
    };
    const choose = (what) => {
      const fromPanel = panel.contains(document.activeElement);
      find.value = "";
      const focus = what && state.focus && (what.from ? state.focus : what.id);
      change({ part: what?.from ? "" : what?.id, edge: what?.from ? what.id : "", focus, find: "" });
      // On a narrow screen the panel rises over the lower part of the window.
      if (getComputedStyle(panel).position === "sticky") stage.scrollIntoView();
      // Whatever had the focus may be gone.
      const next = (fromPanel && what ? null : stage.querySelector('[tabindex="0"]')) ?? panel;
      if (document.activeElement === document.body) next.focus({ preventScroll: true });
    };
    const toggle = (kind) => {
      const next = kinds.filter((one) => hidden().includes(one) !== (one === kind));
      change({ hide: next.join(",") || "none" });
    };
    const named = (name) => graph.parts.find((one) => one.id === name) ?? graph.parts.find((one) => one.name === name);
    const matches = () => graph.parts.filter((part) => `${part.name} ${part.caption}`.toLowerCase().includes(state.find.toLowerCase()));

    const find = h("input", {
      type: "search", placeholder: "Find", "aria-label": "Find by name", value: state.find,
      oninput: () => change({ find: find.value.trim() }),
      onkeydown: ({ key }) => key === "Enter" && state.find && matches().length && choose(named(state.find) ?? matches()[0]),
    });
    const focus = h("button", { onclick: () => change({ focus: state.focus ? "" : named(state.part).id }) }, "Neighbours only");
    const list = h("button", { hidden: !canDraw, onclick: () => change({ list: state.list ? "" : "1" }) }, "List");
    const zoom = h("div.zoom", {},
      h("button", { "aria-label": "Zoom out", onclick: () => viewport.zoom(1 / ZOOM_STEP) }, "−"),
      h("button", { "aria-label": "Zoom in", onclick: () => viewport.zoom(ZOOM_STEP) }, "+"),
      h("button", { onclick: viewport.fit }, "Fit"));
    const switches = kinds.map((kind) =>
      h("button.bare", { onclick: () => toggle(kind) }, kb.partIcon(kind), kb.partKinds[kind].many, " ",
        h("span.quiet", {}, graph.parts.filter((part) => part.kind === kind).length)));
    const samples = new Map(graph.edges.map(({ kind }) => [LINES[kind], kind]));

    const draw = (shown, listed) => {
      diagram = null;
      if (!shown.parts.length) return kb.put(stage, h("p.quiet.hint", {}, "Every kind of part is switched off in the legend."));
      if (listed) return kb.put(stage, asList(shown, choose));
      kb.put(stage, viewport.element);
      diagram = kb.diagram(viewport, shown.parts, shown.edges, choose);
    };

    const update = () => {
      const [part, edge] = [named(state.part), graph.edges.find((one) => one.id === state.edge)];
      const [off, listed, before] = [hidden(), Boolean(state.list) || !canDraw, centre];
      const found = state.find ? matches() : null;
      const revealed = off.includes("resource") ? revealedBy(graph, part, edge) : [];
      const whole = only(graph, (one) => !off.includes(one.kind) || revealed.includes(one));
      // On a map too large for lines, a part's neighbours lie out of sight. So a selection always brings them near.
      const mustFocus = !listed && !kb.layout.isSmall(whole.parts, whole.edges);
      const selected = part ?? (edge && (edge.to === before ? before : edge.from));
      centre = found ? null : mustFocus ? selected : named(state.focus);
      let shown = centre ? around(graph, centre) : whole;
      if (listed && found) shown = { ...shown, parts: found };
      const wanted = JSON.stringify([centre?.id, off, revealed.map((one) => one.id), listed, listed && state.find]);
      if (wanted !== drawn) draw(shown, listed);
      drawn = wanted;
      diagram?.mark({ part, edge, found, before });

      switches.forEach((button, index) => (button.ariaPressed = !off.includes(kinds[index])));
      focus.disabled = !part && !centre;
      focus.hidden = mustFocus;
      focus.ariaPressed = Boolean(centre);
      list.ariaPressed = listed;
      zoom.hidden = !diagram;
      kb.put(hint,
        found ? kb.counted(found.length, "match", "matches")
        : (state.part && !part) || (state.edge && !edge) ? "What this link names is not on this map."
        : mustFocus && centre ? h("button.bare.back", { onclick: () => choose(null) }, "‹ Back to the whole map")
        : diagram?.undrawn > 0 && `${kb.counted(diagram.undrawn, "edge is", "edges are")} drawn only when you select a part.`);
      panel.classList.toggle("open", Boolean(part || edge));
      kb.showDetails(panel, { graph, whole, part, edge, found, past, choose });
    };

    kb.put(host,
      outline.problems.map((problem) => kb.notice("bad", "Unreadable, so parts may be missing: ", kb.message(problem))),
      !canDraw && kb.notice("warn", kb.message(NO_LIBRARY)),
      h("div.explorer", { onkeydown: ({ key }) => key === "Escape" && choose(null) },
        h("div.toolbar", {}, find, focus, list, hint),
        h("div.board", {}, stage,
          h("div.legend", { role: "group", "aria-label": "Legend" }, switches,
            [...samples].map(([words, kind]) =>
              h("span.quiet", {}, kb.svg("svg", { class: `sample edge ${kind}`, viewBox: "0 0 26 6" }, kb.svg("path", { class: "line", d: "M0 3h26" })), words)),
            zoom)),
        panel));
    update();
  };
}
