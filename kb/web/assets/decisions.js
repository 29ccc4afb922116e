// The list of records, with its search and filters.
"use strict";

{
  const { h } = kb;
  const FILTERS = { status: "Any status", kind: "Decisions", service: "Any service", tag: "Any tag", grounding: "The team’s own" };
  const ALL = "all";
  const ADVICE = "`kb scan` finds them in documents, `kb review` approves them, and `kb new` writes one.";
  // A filter is not offered where every record has this value.
  const USUAL = { kind: "decision", grounding: "stated", status: "accepted" };

  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

  const passes = (row, { kind, status, service, tag, grounding, current }, unstated) =>
    (kind === ALL || row.kind === (kind || "decision")) &&
    (grounding ? grounding === ALL || row.grounding === grounding : !unstated.includes(row.grounding)) &&
    (!status || row.status === status) &&
    (!service || row.service.includes(service)) &&
    (!tag || row.tag.includes(tag)) &&
    (!current || row.current);

  /** Every word must be there. Those rows come first that have most of them in the title, and whole. */
  const search = (rows, bodies, query) => {
    const words = wordsOf(query);
    const scored = rows.map((row) => {
      const title = ` ${wordsOf([row.number, row.title, ...row.tag, ...row.service].join(" ")).join(" ")} `;
      const score = (word) =>
        title.includes(` ${word} `) ? 4 : title.includes(word) ? 3 : bodies[row.id].includes(word) ? 1 : -Infinity;
      return [words.reduce((sum, word) => sum + score(word), row.current ? 0.5 : 0), row];
    });
    return scored.filter(([score]) => score >= 0).sort(([a], [b]) => b - a).map(([, row]) => row);
  };

  const rowOf = (row) =>
    h("li.entry", { class: !row.current && "retired" },
      h("div.entry-text", {},
        h("h2", {}, row.number && h("span.number", {}, row.number, " "), kb.recordLink(row)),
        row.opening && h("p", {}, row.opening)),
      h("div.entry-facts", {},
        h("span.badges", {},
          row.stale && kb.badge("stale", "warn"),
          ["model", "external"].includes(row.grounding) && kb.badge(row.grounding, "warn"),
          row.rules > 0 && kb.badge(kb.counted(row.rules, "rule")),
          kb.standing(row)),
        row.day && h("span.quiet", {}, row.undated && "first seen ", kb.day(row.day))));

  const chooser = (name, choices, state, change) => {
    const widens = name === "kind" || name === "grounding";
    if (!state[name] && choices.every((value) => value === USUAL[name])) return null;
    const values = new Set([...choices, widens && ALL, state[name]].filter((value) => value && !(name === "kind" && value === USUAL.kind)));
    const label = (value) => (widens && value === ALL ? `Any ${name}` : name === "kind" ? value.replace("-", " ") : value);
    return h("select", { name, "aria-label": name, onchange: ({ target }) => change({ [name]: target.value }) },
      h("option", { value: "" }, FILTERS[name]),
      [...values].map((value) => h("option", { value, selected: value === state[name] }, label(value))));
  };

  const controls = (first, state, change) => [
    h("input.search", {
      type: "search", value: state.q, placeholder: "Search titles and text", "aria-label": "Search",
      oninput: ({ target }) => change({ q: target.value.trim() }),
    }),
    h("div.toolbar", {},
      Object.keys(FILTERS).map((name) => chooser(name, first.choices[name], state, change)),
      h("label", {},
        h("input", {
          type: "checkbox", checked: Boolean(state.current),
          onchange: ({ target }) => change({ current: target.checked ? "1" : "" }),
        }),
        "Current only")),
  ];

  /** The first page comes by itself, so that a long log opens as fast as a short one. */
  const find = async (first, state) => {
    const { shown, ...filters } = state;
    const filtered = Object.values(filters).some(Boolean);
    if (!filtered && !shown && first.decisions) return { rows: first.rows, total: first.decisions };
    const [all, bodies] = await Promise.all([kb.load("decisions/rows"), state.q && kb.load("decisions/words")]);
    const found = state.q ? search(all, bodies, state.q) : all;
    const passing = (wanted) => found.filter((row) => passes(row, wanted, first.unstated));
    const rows = passing(state);
    const others = passing({ ...state, kind: state.kind || ALL }).length - rows.length;
    return { rows: rows.slice(0, shown > 0 ? Number(shown) : first.page), total: rows.length, filtered, others };
  };

  kb.view("decisions", async (page, { params, signal }) => {
    const first = await kb.load("decisions/first");
    const results = h("div");
    const count = h("p.quiet.count", { role: "status" });
    let state = params;

    const list = async () => {
      const asked = state;
      results.ariaBusy = "true";
      const { rows, total, filtered, others, error } = await find(first, asked).catch((error) => ({ error }));
      if (asked !== state || signal.aborted) return;
      results.ariaBusy = "false";
      if (error) return kb.put(results, kb.failure(error));
      const more = async () => {
        await change({ shown: rows.length + 4 * first.page });
        results.querySelectorAll(".entry a")[rows.length]?.focus();
      };
      const widened = h("a", { href: kb.href("decisions", "", { ...state, kind: ALL }) }, kb.counted(others ?? 0, "record of another kind", "records of other kinds"));
      const nothing = filtered
        ? kb.empty("Nothing matches", "Try fewer words or filters. `kb search` also searches by meaning.")
        : kb.empty("No decisions yet", ADVICE);
      kb.put(count, filtered && kb.counted(total, "match", "matches"), others > 0 && [filtered && ", and ", widened]);
      kb.put(results,
        total ? h("ol.rows", {}, rows.map(rowOf)) : nothing,
        rows.length < total && h("button.more", { onclick: more }, `Show more of the ${(total - rows.length).toLocaleString("en")} left`));
    };
    const change = (changes) => {
      state = { ...state, shown: "", ...changes };
      kb.setParams(state);
      return list();
    };

    await list();
    kb.put(page,
      kb.heading("Decisions", first.decisions > 0 && `${first.decisions.toLocaleString("en")} reviewed, of which ${kb.counted(first.current, "is", "are")} current.`),
      first.notes.map((note) => kb.notice("info", kb.message(note))),
      kb.brokenFiles(first.broken),
      first.records
        ? [controls(first, state, change), count, results]
        : kb.empty("No decisions yet", ADVICE));

    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target.matches("input, select")) return;
      event.preventDefault();
      page.querySelector(".search")?.focus();
    }, { signal });
  });
}
