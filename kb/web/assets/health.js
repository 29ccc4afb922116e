// What needs someone's attention: broken files, drift, stale records, and changes that wait.
"use strict";

{
  const { h } = kb;
  const FINDING_TONES = { drift: "bad", conflict: "warn" };

  const advice = (text) => h("p.advice", {}, kb.message(text));

  const broken = ({ broken }) => ({
    count: broken.length,
    content: broken.length
      ? [advice("Mend each in `.knowledge/`, and commit it. `kb validate` checks it first."),
         kb.rows(broken, ({ file, line, message }) =>
           h("li", {}, kb.place({ place: line ? `${file}:${line}` : file }), h("div", {}, kb.message(message))))]
      : advice("Every file can be read. `kb validate` also checks uncommitted edits."),
  });

  const stale = ({ stale }) => ({
    count: stale.length,
    content: stale.length
      ? [advice("Their sources have changed or gone. `kb scan` proposes the updates."),
         kb.rows(stale, (one) =>
           h("li", {}, one.has_page ? kb.recordLink(one) : `${one.kind} ${one.title}`, h("div.quiet", {}, kb.message(one.reason ?? ""))))]
      : advice("No record is known to differ from its source. `kb scan` looks for new ones."),
  });

  const pending = ({ pending, changes, by_pull_request }) => {
    const count = Object.values(pending).reduce((sum, one) => sum + one, 0);
    const counts = Object.entries(pending).map(([action, one]) => `${one.toLocaleString("en")} ${action}`).join(", ");
    const next = by_pull_request ? "`kb propose` opens the pull request." : "`kb review` goes through them.";
    const change = ({ title, action, source }) =>
      h("li", {}, kb.badge(action, "info"), " ", title, source && h("div.quiet", {}, source));
    return {
      count,
      content: count
        ? [advice(`${counts}. ${next}${changes ? "" : " A static site shows nothing unreviewed."}`), changes && kb.rows(changes, change, 10)]
        : advice("Nothing waits for review. `kb scan` and `kb ingest` propose more."),
    };
  };

  const side = ({ text, record, place, url }) =>
    h("blockquote", {},
      h(place && !record ? "div.place" : "div", {}, text),
      h("div.quiet", {}, record ? kb.recordLink(record) : place && kb.place({ place, url })));

  const finding = ({ id, kind, message, hint, records, sides }) =>
    h("li.finding", {},
      kb.badge(kind.replace("-", " "), FINDING_TONES[kind]), " ", h("strong", {}, kb.message(message)),
      sides.map(side),
      records.filter(({ id }) => !sides.some(({ record }) => record?.id === id)).map((one) => h("div", {}, kb.recordLink(one))),
      h("div.quiet", {}, kb.message(hint)),
      h("div.quiet", {}, "If it is no fault: ", h("code", {}, `kb dismiss ${id}`)));

  const drifting = ({ findings, checked, dismissed, notes }) => ({
    count: findings.length,
    content: [
      advice([
        "`kb verify` holds the records against the code, and against each other.",
        checked > 0 && `It checked ${kb.counted(checked, "decision")}${findings.length ? "" : ", and found nothing"}.`,
        dismissed > 0 && `${kb.counted(dismissed, "finding was", "findings were")} dismissed.`,
      ].filter(Boolean).join(" ")),
      findings.length > 0 && kb.rows(findings, finding, 10),
      notes.map((note) => h("p.quiet", {}, kb.message(note))),
    ],
  });

  /** A tile and its section. Each fills in when its own data come. */
  const part = (name, title, tone, describe, loading) => {
    const figure = h("span.figure", {}, "…");
    const tile = h("a.card.tile", { href: kb.href("health", name) }, figure, title);
    const body = h("div", { "aria-busy": "true" }, advice("Checking…"));
    const section = h("section", { "aria-label": title }, h("h2", {}, title), body);
    const filled = loading.then(describe).then(
      ({ count, content }) => {
        kb.put(figure, count.toLocaleString("en"));
        tile.classList.toggle(tone, count > 0);
        section.classList.toggle("clear", count === 0);
        kb.put(body, content);
      },
      (error) => [kb.put(figure, "?"), kb.put(body, kb.failure(error))],
    );
    filled.then(() => (body.ariaBusy = "false"));
    return { name, tile, section };
  };

  kb.view("health", async (page, { path }) => {
    const state = kb.load("health/state");
    const { notes } = await state;
    const parts = [
      part("broken", "Broken", "bad", broken, state),
      part("drifting", "Drifting", "bad", drifting, kb.load("health/findings")),
      part("stale", "Stale", "warn", stale, state),
      part("pending", "Pending", "info", pending, state),
    ];
    const chosen = parts.find(({ name }) => name === path);
    // A second click on the chosen tile shows all again.
    if (chosen) Object.assign(chosen.tile, { ariaCurrent: "true", href: kb.href("health") });
    kb.put(page,
      kb.heading("Health", "Whether the knowledge can be read, still holds, and has been reviewed."),
      notes.map((note) => kb.notice("info", kb.message(note))),
      h("div.tiles", {}, parts.map(({ tile }) => tile)),
      (chosen ? [chosen] : parts).map(({ section }) => section));
  });
}
