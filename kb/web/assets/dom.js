// Builds elements. Strings become text nodes, so nothing that a record holds is ever read as HTML.
"use strict";

const kb = {};

{
  const SAFE_LINK = /^(#|https?:\/\/|mailto:)/i;
  const STATUS_TONES = { accepted: "good", proposed: "info", rejected: "bad", deprecated: "warn" };

  const fill = (element, attributes, children) => {
    for (const [name, value] of Object.entries(attributes ?? {})) {
      if (value === null || value === undefined || value === false) continue;
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      // The content security policy refuses a style attribute, but allows this.
      else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
      else if (name !== "href" || SAFE_LINK.test(value)) element.setAttribute(name, value === true ? "" : value);
    }
    return kb.put(element, children);
  };

  /** Replaces an element's children. They may be nested in arrays, and null, undefined and false are left out. */
  kb.put = (element, ...children) => {
    element.replaceChildren();
    for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
    return element;
  };

  /** An element, from "tag.class.class". An attribute such as `onclick` is a listener, and `style` is an object. */
  kb.h = (selector, attributes, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const element = fill(document.createElement(tag), attributes, children);
    if (classes.length) element.classList.add(...classes);
    return element;
  };

  kb.svg = (tag, attributes, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const { h } = kb;
  const grow = (tree) => (typeof tree === "string" ? tree : h(tree[0], tree[1], tree.slice(2).map(grow)));

  /** Shows what `kb.web.markdown.render` made. */
  kb.markdown = (trees) => h("div.prose", {}, trees.map(grow));

  /** One of kb's own messages, with what stands between backticks set as code. */
  kb.message = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

  /** The route to a view, as in `kb.href("record", id)` or `kb.href("decisions", "", { tag })`. */
  kb.href = (view, path = "", params = {}) => {
    const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
    return `#/${view}${path && `/${encodeURIComponent(path)}`}${query && `?${query}`}`;
  };

  kb.counted = (count, noun, plural = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

  kb.heading = (title, lede) => h("header.heading", {}, h("h1", {}, title), lede && h("p", {}, lede));

  /** What a view shows when it has nothing. The advice names a command, between backticks. */
  kb.empty = (title, advice) => h("div.empty", {}, h("h2", {}, title), h("p", {}, kb.message(advice)));

  /** A tone is good, info, warn or bad. */
  kb.badge = (text, tone) => h("span.badge", { class: tone }, text);

  kb.notice = (tone, ...children) => h("p.notice", { class: tone }, children);

  kb.brokenFiles = (count) =>
    count > 0 && kb.notice("bad", `${kb.counted(count, "file is", "files are")} broken, and may be missing here. `, h("a", { href: kb.href("health") }, "See which"));

  kb.recordLink = (record) => h("a", { href: kb.href("record", record.id) }, record.title);

  /** A place in a file, as a link if it has an address. */
  kb.place = ({ place, url }) => h(url ? "a.place" : "span.place", { href: url }, place);

  /** A list that begins with its first items, and has a button for the rest. */
  kb.rows = (items, rowOf, step = 25) => {
    const list = h("ul.rows");
    const extend = () => {
      list.append(...items.slice(list.children.length, list.children.length + step).map(rowOf));
      step *= 2;
      more.textContent = `Show more of the ${(items.length - list.children.length).toLocaleString("en")} left`;
      more.hidden = list.children.length === items.length;
    };
    const more = h("button.more", { onclick: extend });
    extend();
    return [list, more];
  };

  /** A record's status. A fact seldom has one, and goes by its kind. */
  kb.standing = ({ kind, status, current }) => {
    if (current === false && ["accepted", "proposed", "unknown"].includes(status)) return kb.badge("superseded");
    if (status === "unknown") return kb.badge(kind === "decision" ? "no status" : kind.replace("-", " "));
    return kb.badge(status, STATUS_TONES[status]);
  };

  const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
  kb.day = (day) => day && h("time", { datetime: day }, days.format(new Date(day.slice(0, 10))));
}
