// The audit of the last ingest: each conversation's windows, kept or dropped, and why.
"use strict";

{
  const { h } = kb;
  const TONES = { kept: "good", dropped: null, repeat: null, unfinished: "bad" };
  const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

  const moment = (time) => time && moments.format(new Date(time));
  const joined = (...parts) => parts.filter(Boolean).join(" · ");

  const finding = ({ kind, title, left_out }) =>
    h("div.found", {},
      h("span.quiet", {}, `${left_out ? "Left out" : "Found"} ${kind.replace("-", " ")}: `), title,
      left_out && h("span.quiet", {}, `, as ${left_out}`));

  const windowOf = ({ outcome, reason, topics, time, excerpt, findings }) =>
    h("li.window", {},
      h("div", {}, kb.badge(outcome, TONES[outcome])),
      h("div", {},
        h("div.prose", {}, `“${excerpt}”`),
        h("div.quiet", {}, joined(moment(time), reason || topics.join(", "))),
        findings.map(finding)));

  const conversation = ({ key, title, tool, started, by_a_model, findings, windows, problems }) =>
    h("li.conversation", {},
      h("h2", {}, h("a", { href: kb.href("triage", key) }, title)),
      h("div.quiet", {}, joined(tool, moment(started), !by_a_model && "read without a model")),
      problems.map((problem) => kb.notice("bad", problem)),
      findings.map(finding),
      !findings.length && !windows.length && h("div.found.quiet", {}, "Nothing was found."),
      windows.length > 0 && kb.rows(windows, windowOf, 10));

  /** What a conversation's structure gave belongs to no window, and counts as kept or dropped by itself. */
  const narrowed = (one, outcome) => ({
    ...one,
    findings: one.findings.filter(({ left_out }) => outcome === (left_out ? "dropped" : "kept")),
    windows: one.windows.filter((window) => window.outcome === outcome),
  });

  kb.view("triage", async (page, { path, params }) => {
    const all = (await kb.load("triage/audit")).filter(({ key }) => !path || key === path);
    const heading = kb.heading("Triage", "What the last ingest kept and dropped, and why. This page is never exported.");
    if (!all.length) {
      const title = path ? "That conversation has not been read here" : "No conversation has been read here";
      return kb.put(page, heading, kb.empty(title, "Run `kb ingest` to read your chats with coding agents."));
    }
    const results = h("div");
    const list = (outcome) => {
      const shown = outcome ? all.map((one) => narrowed(one, outcome)).filter((one) => one.findings.length || one.windows.length) : all;
      kb.put(results, shown.length ? kb.rows(shown, conversation) : kb.empty("Nothing had that outcome", "`kb ingest` reads what is new."));
    };
    const windows = all.flatMap((one) => one.windows);
    const counts = Object.keys(TONES).map((name) => [name, windows.filter(({ outcome }) => outcome === name).length]);
    const onchange = ({ target }) => {
      kb.setParams({ outcome: target.value });
      list(target.value);
    };
    list(params.outcome);
    kb.put(page,
      heading,
      h("div.toolbar", {},
        h("select", { "aria-label": "outcome", onchange },
          h("option", { value: "" }, "Any outcome"),
          counts.map(([value]) => h("option", { value, selected: value === params.outcome }, value))),
        h("span.quiet", {}, joined(kb.counted(all.length, "conversation"), kb.counted(windows.length, "window"),
          ...counts.map(([name, count]) => count && `${count.toLocaleString("en")} ${name}`)))),
      all.every((one) => !one.by_a_model) &&
        kb.notice("info", kb.message("Only a model sorts a chat into windows. `kb config model NAME` sets one.")),
      results);
  });
}
