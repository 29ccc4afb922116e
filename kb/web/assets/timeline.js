// The decisions in order of time, joined to those that replaced them, and the map of any day.
"use strict";

{
  const { h } = kb;
  const PAGE = 100;
  const LANES = 6;

  /** What had been decided by a day. A status has no date, but a replacement has its successor's. */
  const asOf = (decisions, at) => {
    const known = decisions.filter((one) => !at || (one.day && one.day <= at));
    const later = new Set(decisions.filter((one) => at && one.day > at).map((one) => one.id));
    const rows = new Map(known.map((one) => {
      const held = one.replaced_by.length > 0 && one.replaced_by.every((id) => later.has(id));
      return [one.id, { ...one, held, current: one.current || (held && !["rejected", "withdrawn"].includes(one.status)), replaces: [] }];
    }));
    for (const row of rows.values()) {
      row.next = row.successors.map((id) => rows.get(id)).filter(Boolean);
      for (const successor of row.next) successor.replaces.push(row);
    }
    return [...rows.values()];
  };

  const chainOf = (row) => {
    const chain = new Set([row]);
    for (const one of chain) for (const other of [...one.next, ...one.replaces]) chain.add(other);
    return chain;
  };

  /** The pieces of line beside each row. Short lines get the inner lanes, and a line that finds none is left to the text. */
  const railsOf = (rows, shown) => {
    const places = new Map(rows.map((row, place) => [row, place]));
    const spans = rows.flatMap((row, from) => row.next.map((successor) => {
      const to = places.get(successor);
      return { top: Math.min(from, to), bottom: Math.max(from, to), to, adopted: row.replaced_by.includes(successor.id) };
    }));
    const lanes = Array.from({ length: LANES }, () => []);
    const rails = rows.slice(0, shown).map(() => []);
    for (const span of spans.filter(({ top }) => top < shown).sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
      const lane = lanes.findIndex((taken) => taken.every(({ top, bottom }) => bottom <= span.top || top >= span.bottom));
      if (lane < 0) continue;
      lanes[lane].push(span);
      for (let place = span.top; place <= span.bottom && place < rails.length; place += 1) {
        const piece = [place === span.top && "top", place === span.bottom && "bottom", place === span.to && "tip", !span.adopted && "proposed"];
        rails[place].push(h("i.rail", { class: piece.filter(Boolean).join(" "), style: { "--lane": lane } }));
      }
    }
    return { rails, lanes: lanes.filter((taken) => taken.length).length };
  };

  const relation = (words, others) =>
    others.length > 0 && h("p.quiet", {}, words, " ", others.map((other, index) => [index > 0 && ", ", kb.recordLink(other)]));

  const rowOf = (row, rails, previous, follow) => {
    const year = (one) => one.day?.slice(0, 4) ?? "Undated";
    const adopted = (old, successor) => old.replaced_by.includes(successor.id);
    return h("li.moment", { class: !row.current && "retired" },
      h("div.year", {}, (!previous || year(previous) !== year(row)) && year(row)),
      h("div.rails", { "aria-hidden": "true" }, rails),
      h("div.moment-text", {},
        h("h2", {}, kb.recordLink(row)),
        h("p.quiet.facts", {},
          row.held && row.current ? kb.badge("held then", "good") : kb.standing(row),
          row.number && h("span", {}, row.number),
          row.day && h("span", {}, row.undated && "first seen ", kb.day(row.day)),
          follow && row.next.length + row.replaces.length > 0 && h("button.bare", { onclick: () => follow(row) }, "Show its chain")),
        relation("Replaces", row.replaces.filter((old) => adopted(old, row))),
        relation("Would replace", row.replaces.filter((old) => !adopted(old, row))),
        relation("Replaced by", row.next.filter((successor) => adopted(row, successor)))));
  };

  const showDecisions = (host, history, state, change) => {
    if (!history.decisions.length) return kb.put(host, kb.empty("No decision has been reviewed yet", "Run `kb scan`, then `kb review`."));
    const all = asOf(history.decisions, state.at);
    const followed = all.find((row) => row.id === state.chain);
    const chain = followed && chainOf(followed);
    const rows = all.filter((row) => (chain ? chain.has(row) : !state.chain || row.next.length + row.replaces.length));
    const shown = Number(state.shown) > 0 ? Number(state.shown) : PAGE;
    const { rails, lanes } = railsOf(rows, shown);
    const undated = state.at ? history.decisions.filter((one) => !one.day).length : 0;
    const refocus = async (changes, selector, place = 0) => {
      await change(changes);
      host.querySelectorAll(selector)[place]?.focus();
    };
    const follow = !chain && ((row) => refocus({ chain: row.id }, "input"));
    kb.put(host,
      h("div.toolbar.summary", {},
        h("span", { role: "status" },
          `${kb.counted(all.length, "decision")}, ${all.filter((row) => row.current).length.toLocaleString("en")} current`,
          state.at && [" on ", kb.day(state.at)], undated > 0 && `. Left out: ${undated} with no date`, "."),
        h("label", {},
          h("input", { type: "checkbox", checked: Boolean(state.chain), onchange: () => refocus({ chain: state.chain ? "" : "all" }, "input") }),
          chain ? "Only this chain" : "Only replacements")),
      h("ol.timeline", { style: { "--lanes": lanes } }, rails.map((pieces, place) => rowOf(rows[place], pieces, rows[place - 1], follow))),
      !rows.length && kb.empty(all.length ? "No decision replaces another" : "Nothing had been decided by then", "`kb log` tells what was reviewed, and when."),
      rows.length > shown && h("button.more", { onclick: () => refocus({ shown: shown + 2 * PAGE }, "h2 a", shown) }, "Show earlier decisions"));
  };

  const noMap = ({ map_days: days, shallow }) => {
    if (!days.length) return kb.empty("There is no reviewed map yet", "Run `kb scan`, then `kb review`.");
    if (shallow) return kb.empty("This clone has no history that old", "Run `git fetch --unshallow`.");
    return kb.empty("No map had been reviewed by then", `The first is of ${days[0]}. \`kb log\` tells the rest.`);
  };

  kb.view("timeline", async (page, { params, signal }) => {
    const history = await kb.load("timeline/history");
    const days = [...history.decisions.map((one) => one.day), ...history.map_days].filter(Boolean).sort();
    const badDay = params.at && !kb.isDay(params.at);
    const state = { ...params, at: (!badDay && params.at) || "" };
    const host = h("div");
    const mapDay = () => history.map_days.findLast((day) => !state.at || day <= state.at);
    let mapShown;

    const showMap = async () => {
      const day = mapDay();
      if (!day) {
        mapShown = null;
        return kb.put(host, noMap(history));
      }
      const past = day !== history.map_days.at(-1) && day;
      const outline = await kb.load(past ? `timeline/maps/${day}` : "map/outline");
      if (signal.aborted || state.show !== "map" || day !== mapDay() || day === mapShown) return;
      mapShown = day;
      const map = h("div");
      kb.put(host, h("p.quiet", {}, "The map as it was last changed, on ", kb.day(day), "."), map);
      kb.explorer(map, outline, state, past);
    };
    const update = async () => {
      for (const tab of tabs) tab.ariaPressed = tab.value === (state.show === "map" ? "map" : "");
      page.classList.toggle("wide", state.show === "map");
      if (state.show === "map") return showMap().catch((error) => kb.put(host, kb.failure(error)));
      mapShown = null;
      showDecisions(host, history, state, change);
    };
    const change = (changes) => {
      Object.assign(state, { shown: "" }, changes);
      kb.setParams(state);
      return update();
    };
    const travel = (at, { settled }) => {
      if (settled) kb.setParams({ at, shown: "" });
      if (at === state.at) return;
      Object.assign(state, { at, shown: "" });
      update();
    };
    const tabs = [["", "Decisions"], ["map", "Map"]].map(([value, text]) => h("button", { value, onclick: () => change({ show: value }) }, text));

    kb.put(page,
      h("div.timeline-head", {},
        kb.heading("Timeline", "A decision goes by its own date, and the map by the day that it was reviewed."),
        h("div.toolbar", { role: "group", "aria-label": "Show" }, tabs)),
      badDay && kb.notice("bad", `“${params.at}” is no date, so this is the present. Write one as YYYY-MM-DD.`),
      kb.brokenFiles(history.broken),
      days.length > 0 && kb.asOf(days, state.at, travel),
      host);
    await update();
  });
}
