// One record: what it says, where that comes from, and what it governs.
"use strict";

{
  const { h } = kb;
  const GROUNDINGS = {
    stated: "Stated by a person",
    structural: "Read from the code",
    corroborated: "Stated, and borne out by the code",
    external: "From outside the team",
    model: "Written by a model",
  };
  const OBJECTS = { changed: " a change", removed: " its removal" };

  const listed = (items) => items.flatMap((item, index) => [index > 0 && ", ", item]);
  const codes = (texts) => listed(texts.map((text) => h("code", {}, text)));
  const section = (title, content) => content && h("section", {}, h("h2", {}, title), content);
  const list = (selector, items, itemOf) => items.length > 0 && h(selector, {}, items.map(itemOf));
  const link = (record) => (record.missing ? [h("code", {}, record.id), " (missing)"] : kb.recordLink(record));
  const problem = ({ file, line, message }) =>
    kb.notice("bad", kb.place({ place: line ? `${file}:${line}` : file }), ": ", kb.message(message));

  const cautions = (record) => [
    record.problems.map(problem),
    record.replaced_by.length > 0 && kb.notice("warn", "This no longer holds. It was replaced by ", listed(record.replaced_by.map(link)), "."),
    record.stale_reason && kb.notice("warn", h("strong", {}, "Stale: "), kb.message(record.stale_reason), "."),
    ["model", "external"].includes(record.grounding) && kb.notice("warn", `${GROUNDINGS[record.grounding]}. Nobody on the team said this.`),
  ];

  const quote = ({ quote, agreed, place }) =>
    h("figure", {}, h("blockquote.prose", {}, quote), h("figcaption.quiet", {}, place, agreed && `, accepted with “${agreed}”`));

  const rule = ({ kind, target, applies_to, exceptions, hint }) =>
    h("li", {},
      `No ${kind} `, h("code", {}, target),
      applies_to.length > 0 && [" in ", codes(applies_to)],
      exceptions.length > 0 && [", except in ", codes(exceptions)],
      hint && h("div.quiet", {}, hint));

  const step = (record, shown) =>
    h("li", { "aria-current": record.id === shown.id && "true" },
      record.id === shown.id ? h("strong", {}, record.title) : link(record),
      !record.missing && h("div.quiet", {}, kb.standing(record), " ", listed([record.number, kb.day(record.day)].filter(Boolean))));

  const event = ({ by, action, change, fields, reason, date, commit, pull_request }) =>
    h("li", {},
      `${by ?? "Someone"} ${action}${OBJECTS[change] ?? " it"}`,
      fields.length > 0 && `: ${fields.join(", ")}`,
      reason && ` (${reason})`,
      h("div.quiet", {}, kb.day(date), ` · ${commit}`, pull_request && ` · ${pull_request}`));

  const ground = ({ by, match, count, places }) => {
    if (by === "service") return h("li", {}, "The service ", h("a", { href: kb.href("map", "", { part: match }) }, h("code", {}, match)));
    const summary = by === "comment"
      ? `${kb.counted(count, "comment names", "comments name")} it`
      : [`${kb.counted(count, "file")} in `, h("code", {}, match)];
    return h("li", {},
      h("details", { open: count <= 5 },
        h("summary", {}, summary),
        places.map((place) => h("div", {}, kb.place(place))),
        count > places.length && h("div.quiet", {}, `and ${(count - places.length).toLocaleString("en")} more`)));
  };

  /** This needs all the code to be read, so the page does not wait for it. */
  const governed = (record) => {
    const holder = h("div");
    const show = (all) => {
      const grounds = Object.hasOwn(all, record.id) ? all[record.id] : [];
      kb.put(holder, section("The code that it governs", list("ul.rows", grounds, ground)));
    };
    if (record.current) kb.load("record/all.governed").then(show, (error) => kb.put(holder, kb.failure(error)));
    return holder;
  };

  const facts = (record) => {
    const filters = (name, values) =>
      listed(values.map((value) => h("a", { href: kb.href("decisions", "", { [name]: value, kind: "all" }) }, value)));
    const lines = (items) => items.map((item) => h("div", {}, item));
    const entries = Object.entries({
      Source: lines([...new Map(record.sources.map((source) => [source.place, source])).values()].map(kb.place)),
      Grounding: [record.kind === "concept" && record.grounding === "stated" ? "Gathered from what people stated" : GROUNDINGS[record.grounding]],
      Deciders: listed(record.deciders),
      Services: filters("service", record.services),
      Tags: filters("tag", record.tags),
      "Applies to": lines(record.applies_to.map((place) => kb.place({ place }))),
      Symbols: lines(record.symbols.map((place) => kb.place({ place }))),
      Tables: listed(record.entities),
      Record: [kb.place({ place: record.file, url: record.file_url })],
    });
    return h("dl", {}, entries.map(([name, value]) => value.length > 0 && [h("dt.label", {}, name), h("dd", {}, value)]));
  };

  const trail = ({ kind, number }) => [
    h("a", { href: kb.href("decisions") }, "Decisions"),
    kind !== "decision" && [" / ", h("a", { href: kb.href("decisions", "", { kind }) }, kind.replace("-", " "))],
    number && ` / ${number}`,
  ];

  const whole = (record) => [
    h("header.heading", {},
      h("div.quiet", {}, trail(record)),
      h("h1", {}, record.title),
      h("div.quiet", {}, kb.standing(record), " ", record.day && record.undated && "first seen ", kb.day(record.day))),
    cautions(record),
    h("div.columns", {},
      h("article", {},
        record.body.length > 0 ? kb.markdown(record.body) : h("p.quiet", {}, "The record has no text of its own."),
        section("In their words", list("div", record.sources.filter((source) => source.quote), quote)),
        section("Rules", list("ul.rows", record.rules, rule)),
        governed(record),
        Object.entries(record.related).map(([title, records]) =>
          section(title, list("ul.rows", records, (one) => h("li", {}, link(one), " ", !one.missing && kb.standing(one))))),
        section("Supersession", list("ol.thread", record.chain, (one) => step(one, record)))),
      h("aside", {},
        facts(record),
        h("h2.label", {}, "History"),
        list("ol.thread", record.history, event),
        record.history_notes.map((note) => h("p.quiet", {}, kb.message(note))))),
  ];

  /** A link may also give the team's number, or the start or the end of an id. */
  const namesakes = async (name) => {
    const wanted = name.toLowerCase();
    const matches = ({ id, number }) => number?.toLowerCase() === wanted || id.startsWith(wanted) || id.endsWith(`-${wanted}`);
    return wanted ? (await kb.load("decisions/rows")).filter(matches) : [];
  };

  kb.view("record", async (page, { path, signal }) => {
    const absent = (error) => (error.missing ? null : Promise.reject(error));
    const record = /^[a-z0-9][a-z0-9-]*$/.test(path) && (await kb.load(`record/${path}`).catch(absent));
    if (record?.broken) {
      const advice = h("p", {}, kb.message("Mend the file and commit it. `kb validate` checks it first."));
      return kb.put(page, kb.heading("This record is broken", record.id), record.problems.map(problem), advice);
    }
    if (record) return kb.put(page, whole(record));
    const found = await namesakes(path);
    if (found.length === 1 && found[0].id === path) throw { message: "This record’s file is missing from the site." };
    if (found.length === 1 && !signal.aborted) return location.replace(kb.href("record", found[0].id));
    kb.put(page,
      found.length
        ? [kb.heading(`“${path}” names several records`), kb.rows(found, (one) => h("li", {}, link(one)))]
        : kb.empty(`No reviewed record is called “${path}”`, "It may still wait, or be dismissed. `kb show` says which."));
  });
}
