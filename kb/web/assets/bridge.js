// What the reader's own projects share or decided differently, and the skills that they show.
"use strict";

{
  const { h } = kb;
  const FIRST_LINKS = 6;
  const KINDS = {
    different: { words: "decided differently", sign: "≠", tone: "warn" },
    same: { words: "the same", sign: "=", tone: "good" },
    related: { words: "related", sign: "~", tone: "info" },
  };
  const ORIGINS = { person: "added by you", model: "a model’s judgement" };
  const SKILLS = { language: "Languages", technology: "Technologies", area: "Areas of work" };

  const projectOf = (reference) => reference.slice(0, reference.lastIndexOf("/"));

  const linkRow = (link) => {
    const { words, sign, tone } = KINDS[link.kind];
    const end = (side) => h("div.bank", {}, h("span.quiet", {}, projectOf(link.between[side])), link.titles[side] ?? link.between[side]);
    return h("li.span", {},
      end(0), h("div.deck", { class: tone }, kb.badge(`${sign} ${words}`, tone)), end(1),
      h("p.quiet", {}, [!link.titles.includes(link.name) && link.name, ...link.evidence, ORIGINS[link.origin]].filter(Boolean).join(" · ")));
  };

  const skillRow = (skill, heaviest, state) => {
    const key = `${skill.kind}:${skill.name}`;
    const ontoggle = ({ target }) => {
      if (target.open || state.skill === key) kb.setParams({ skill: (state.skill = target.open ? key : "") });
    };
    return h("details.skill", { open: state.skill === key, ontoggle },
      h("summary", { style: { "--share": `${(100 * skill.weight) / heaviest}%` } },
        skill.name, h("span.quiet", {}, kb.counted(skill.project_count, "project"))),
      h("ul", {}, skill.evidence.map((one) => h("li", {}, h("span.quiet", {}, one.repo), " ", one.title, one.through && h("span.quiet", {}, ` through ${one.through}`)))));
  };

  kb.view("bridge", async (page, { params }) => {
    const { links, skills, problems } = await kb.load("bridge/all");
    const state = { ...params };
    const body = h("div");
    const projects = new Set([...links.flatMap((link) => link.between.map(projectOf)), ...skills.flatMap((skill) => skill.evidence.map((one) => one.repo))]);

    const update = () => {
      const wanted = (project) => !state.project || project === state.project;
      const some = links.filter((link) => link.between.map(projectOf).some(wanted) && (!state.kind || link.kind === state.kind));
      const columns = Object.entries(SKILLS).map(([kind, title]) => {
        const own = skills.filter((skill) => skill.kind === kind && skill.evidence.some((one) => wanted(one.repo)));
        return own.length > 0 && h("section", {}, h("h3.label", {}, title), own.map((skill) => skillRow(skill, skills[0].weight, state)));
      });
      kb.put(body,
        h("h2", {}, "Links ", h("span.quiet", {}, some.length)),
        some.length ? kb.rows(some, linkRow, FIRST_LINKS) : kb.empty("No links", links.length ? "None is left by these filters." : "Run `kb link` to look for them."),
        h("h2", {}, "Skills"),
        columns.some(Boolean) ? h("div.skills", {}, columns) : kb.empty("No skills", "They come from each project’s graph. Run `kb scan` there."));
    };
    const change = (changes) => {
      Object.assign(state, changes);
      kb.setParams(changes);
      update();
    };
    const chooser = (name, any, choices) =>
      h("select", { "aria-label": name, onchange: ({ target }) => change({ [name]: target.value }) },
        [["", any], ...choices].map(([value, text]) => h("option", { value, selected: value === state[name] }, text)));

    update();
    kb.put(page,
      kb.heading("Bridge", "What your own projects share. This page is private, and no static site has it."),
      problems.map((problem) => kb.notice("bad", kb.message(problem))),
      projects.size
        ? [h("div.toolbar", {},
            chooser("project", "Every project", [...projects].sort().map((name) => [name, name])),
            chooser("kind", "Any link", Object.entries(KINDS).map(([kind, { words }]) => [kind, words]))), body]
        : kb.empty("Nothing joins your projects yet", "Run `kb projects add PATH` for each of them, then `kb link`."));
  });
}
