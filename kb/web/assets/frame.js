// Loads scripts and data, and shows the view that the address names: #/VIEW/PATH?PARAMS.
"use strict";

{
  const { h } = kb;
  const main = document.querySelector("main");
  const views = new Map();
  const scripts = new Map();
  const loads = new Map();
  const arrived = new Map();
  let site;
  let visit = new AbortController();

  const run = (src) =>
    new Promise((resolve, reject) => {
      const hint = site?.local ? "Is `kb ui` still running?" : "The site may be incomplete: run `kb ui --out` again.";
      const onerror = () => reject({ message: `${src} could not be loaded.`, hints: [hint], missing: true });
      const script = h("script", { src, onload: resolve, onerror });
      document.head.append(script);
      script.remove();
    });

  // A failure is forgotten, so that the next visit tries again.
  const once = (promises, key, make) => {
    if (!promises.has(key)) promises.set(key, make());
    promises.get(key).catch(() => promises.delete(key));
    return promises.get(key);
  };

  const read = async (name) => {
    // A name may come from the address, and must not lead to a script outside the site.
    if (name.split("/").includes("..")) throw { message: "This address leads nowhere.", missing: true };
    await run(`data/${name.split("/").map(encodeURIComponent).join("/")}.js`);
    return arrived.get(name)();
  };

  // Each data file calls one of these two.
  kb.receive = (name, value) => arrived.set(name, () => value);
  kb.refuse = (name, error) => arrived.set(name, () => Promise.reject(error));

  /** The data that a view's module names KEY, from "VIEW/KEY". */
  kb.load = (name) => once(loads, name, () => read(name));

  /**
   * Registers `async (page, { path, params, signal }) => {}`, which fills `page`. That is in the document already.
   * `params` is a plain object, and `signal` aborts when the reader leaves.
   */
  kb.view = (name, show) => views.set(name, show);

  kb.hasView = (name) => Object.hasOwn(site.scripts, name);

  const route = () => {
    const [, view, path, query] = location.hash.match(/^#\/([^/?]*)\/?([^?]*)\??(.*)$/) ?? [];
    const params = Object.fromEntries(new URLSearchParams(query));
    return { view: view || "decisions", path: decodeURIComponent(path ?? ""), params };
  };

  /** Keeps a view's state in the address, without showing the view anew. An empty value removes its key. */
  kb.setParams = (changes) => {
    const { view, path, params } = route();
    history.replaceState(history.state, "", kb.href(view, path, { ...params, ...changes }));
  };

  kb.failure = ({ message, hints = [] }) =>
    h("div.empty", { role: "alert" }, h("h2", {}, kb.message(message)), hints.map((hint) => h("p", {}, kb.message(hint))));

  /** Whether the branch has moved since the data were loaded. A static site never changes. */
  const refresh = async () => {
    if (site && !site.local) return false;
    const before = site?.state;
    kb.site = site = await read("site");
    if (site.state !== before) loads.clear();
    return site.state !== before;
  };

  const fill = async (page, signal) => {
    const { view, path, params } = route();
    await refresh();
    for (const link of document.querySelectorAll(".masthead nav a")) {
      link.ariaCurrent = link.hash === kb.href(view) ? "page" : null;
    }
    if (!kb.hasView(view)) throw { message: "This site has no such view.", hints: ["`kb ui` serves every view."] };
    for (const name of site.scripts[view]) await once(scripts, name, () => run(`assets/${name}`));
    page.dataset.view = view;
    if (!signal.aborted) await views.get(view)(page, { path, params, signal });
  };

  const show = async ({ scroll = history.state?.scroll ?? 0, focus = false } = {}) => {
    visit.abort();
    const { signal } = (visit = new AbortController());
    // The page before stays in sight until this one has something in it.
    const page = h("div.page");
    main.prepend(page);
    main.ariaBusy = "true";
    try {
      await fill(page, signal);
    } catch (error) {
      const garbled = error instanceof URIError;
      if (error instanceof Error && !garbled) console.error(error);
      kb.put(page, kb.failure(garbled ? { message: "This address leads nowhere.", hints: ["The link may have been cut short."] } : error));
    }
    if (signal.aborted) return;
    while (page.nextSibling) page.nextSibling.remove();
    main.ariaBusy = "false";
    document.title = [page.querySelector("h1")?.textContent, site?.name].filter(Boolean).join(" · ");
    if (focus && !page.contains(document.activeElement)) main.focus({ preventScroll: true });
    scrollTo(0, scroll);
  };

  history.scrollRestoration = "manual";
  addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""), { capture: true });
  addEventListener("hashchange", () => show({ focus: true }));
  // A reader who comes back from a terminal may have approved something. If the server is gone, the page stays.
  addEventListener("focus", async () => {
    if (site && (await refresh().catch(() => false))) show({ scroll: scrollY });
  });
  show();
}
