// The control that chooses a day: a slider under a chart of when things happened, and a date field.
"use strict";

{
  const { h } = kb;
  const DAY = 86_400_000;
  const BARS = 90;
  const SETTLE_MS = 200;
  const numberOf = (day) => Date.parse(day) / DAY;
  const dayOf = (number) => new Date(number * DAY).toISOString().slice(0, 10);

  kb.isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(numberOf(text)) && dayOf(numberOf(text)) === text;

  /** `days` are sorted. `onchange` gets a day, or "" for now, which is the slider's last step. */
  kb.asOf = (days, at, onchange) => {
    const [min, max] = [numberOf(days[0]) - 1, numberOf(days.at(-1)) + 1];
    const barOf = (number) => Math.floor(((number - min) / (max - min)) * BARS);
    const counts = Array(BARS).fill(0);
    for (const day of days) counts[barOf(numberOf(day))] += 1;
    const most = Math.max(...counts);
    const bars = counts.map((count) => h("i", { style: { height: `${100 * Math.sqrt(count / most)}%` } }));
    let settling;

    const show = (day) => {
      slider.value = day ? numberOf(day) : max;
      slider.ariaValueText = day || "now";
      // Writing to the field would interrupt someone who is typing in it.
      if (field.value !== day) field.value = day;
      now.ariaPressed = !day;
      bars.forEach((bar, index) => bar.classList.toggle("later", Boolean(day) && index > barOf(numberOf(day))));
    };
    const set = (day) => {
      clearTimeout(settling);
      show(day);
      onchange(day, { settled: true });
    };
    // Browsers refuse to change the address as often as a slider moves.
    const slide = (day) => {
      clearTimeout(settling);
      settling = setTimeout(() => slider.isConnected && set(day), SETTLE_MS);
      show(day);
      onchange(day, { settled: false });
    };
    const slider = h("input", {
      type: "range", min, max, "aria-label": "Move through time",
      oninput: () => slide(slider.valueAsNumber === max ? "" : dayOf(slider.valueAsNumber)),
    });
    const field = h("input", { type: "date", max: "9999-12-31", onchange: () => set(field.value) });
    const now = h("button", { onclick: () => set("") }, "Now");
    show(at);

    return h("div.as-of.card", {},
      h("div.track", {}, h("div.bars", {}, bars), slider, h("div.ends.quiet", {}, kb.day(days[0]), "now")),
      h("div.toolbar", {}, h("label", {}, "As of", field), now));
  };
}
