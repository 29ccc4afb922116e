// Business rules, intents, entities, concepts and gaps. Each shows what it rests on, by a shape and a word.
"use strict";

{
  const { h } = kb;
  const FEW = 9;
  const GROUNDINGS = {
    corroborated: "Stated, and borne out by the code",
    stated: "A person wrote it",
    structural: "Read from the code",
    external: "From an outside source",
    model: "A model’s own, unverified",
  };
  const SECTIONS = [
    { title: "Rules", kinds: ["business-rule"], advice: "`kb ingest` finds them in chats." },
    { title: "Intents", kinds: ["intent"], advice: "`kb ingest` finds them in chats." },
    { title: "Entities", kinds: [], advice: "`kb scan` reads them from schemas and models." },
    { title: "Concepts", kinds: ["concept"], advice: "`kb concepts` gathers the records on one subject." },
    { title: "Gaps", kinds: ["gap"], advice: "`kb enrich` looks for what no record explains." },
    { title: "Industry", kinds: ["industry", "term"], advice: "`kb enrich` names it." },
  ];

  const mark = (grounding) => h("span.grounding", { class: grounding, title: GROUNDINGS[grounding] }, grounding);

  const card = (record) =>
    h("li.card.claim", { class: record.grounding },
      h("h3", {}, kb.recordLink(record)),
      record.opening && h("p", {}, record.opening),
      h("div.claim-facts", {},
        mark(record.grounding),
        (!record.current || record.status === "proposed") && kb.standing(record),
        record.stale && kb.badge("stale", "warn"),
        record.entities.map((name) => h("a", { href: kb.href("logic", "", { part: name }) }, kb.partIcon("entity"), name))));

  kb.view("logic", async (page, { params }) => {
    const { records, entities, unstated, broken } = await kb.load("logic/all");
    const state = { ...params };
    const passes = (grounding) => (state.grounding ? grounding === state.grounding : !unstated.includes(grounding));
    const countOf = (grounding) => [...records, ...entities.parts].filter((one) => one.grounding === grounding).length;
    const heading = kb.heading("Business logic", "What the business holds to be so, and what each claim rests on.");
    if (!records.length && !entities.parts.length) {
      const advice = "`kb scan` finds entities, `kb ingest` rules and intents, and `kb enrich` gaps. Then run `kb review`.";
      return kb.put(page, heading, kb.brokenFiles(broken), kb.empty("No business logic has been reviewed yet", advice));
    }

    const [body, diagram] = [h("div"), h("div")];
    const change = (changes) => {
      Object.assign(state, changes);
      kb.setParams(changes);
      update();
    };
    const cards = (title, some) => {
      const more = () => {
        change({ all: title });
        body.querySelectorAll(`[aria-label="${title}"] h3 a`)[FEW].focus();
      };
      const shown = state.all === title ? some : some.slice(0, FEW);
      return [h("ul.claims", {}, shown.map(card)), shown.length < some.length && h("button.more", { onclick: more }, `Show all ${some.length}`)];
    };
    const update = () => {
      for (const button of keys) button.ariaPressed = button.value === state.grounding;
      const sections = SECTIONS.map((section) => {
        const isDiagram = !section.kinds.length;
        const all = isDiagram ? entities.parts : records.filter((record) => section.kinds.includes(record.kind));
        return { ...section, isDiagram, all, some: all.filter((one) => passes(one.grounding)) };
      });
      const absent = sections.filter(({ all }) => !all.length);
      kb.put(body,
        sections.filter(({ some }) => some.length).map(({ title, some, isDiagram }) =>
          h("section", { "aria-label": title },
            h("h2", {}, title, " ", h("span.quiet", {}, some.length), isDiagram && [...new Set(entities.parts.map((one) => one.grounding))].map(mark)),
            isDiagram ? diagram : cards(title, some))),
        sections.every(({ some }) => !some.length) && kb.empty("Nothing has this grounding", "Choose another above."),
        absent.length > 0 && [h("h2.label.absent", {}, "None reviewed yet"),
          absent.map(({ title, advice }) => h("p.quiet.advice", {}, h("b", {}, title), ": ", kb.message(advice)))]);
      if (diagram.isConnected && !diagram.firstChild) kb.explorer(diagram, { ...entities, problems: [] }, state);
    };
    const keys = Object.entries(GROUNDINGS).map(([value, meaning]) =>
      h("button", { value, disabled: !countOf(value), onclick: () => change({ grounding: state.grounding === value ? "" : value }) },
        h("span", {}, mark(value), h("b", {}, countOf(value))),
        h("span.quiet", {}, meaning, unstated.includes(value) && countOf(value) > 0 && ". Select to see")));

    kb.put(page, heading, kb.brokenFiles(broken), h("div.toolbar.groundings", { role: "group", "aria-label": "Grounding" }, keys), body);
    update();
    // After the router has put the page at its top.
    if (state.part || state.edge) requestAnimationFrame(() => diagram.scrollIntoView({ block: "center" }));
  });
}
