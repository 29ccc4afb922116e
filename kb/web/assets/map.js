// The project map, as it stands.
"use strict";

kb.view("map", async (page, { params }) => {
  const outline = await kb.load("map/outline");
  const host = kb.h("div");
  const earlier = kb.h("a", { href: kb.href("timeline", "", { show: "map" }) }, "See it on an earlier day");
  page.classList.add("wide");
  kb.put(page, kb.heading("Map", outline.parts.length > 0 && ["What runs, and what it talks to. ", earlier, "."]), host);
  if (outline.parts.length) return kb.explorer(host, outline, { ...params });
  kb.put(host,
    outline.problems.map((problem) => kb.notice("bad", kb.message(problem))),
    kb.empty("There is no reviewed map yet", "Run `kb scan` to read the system from its code, then `kb review`."));
});
