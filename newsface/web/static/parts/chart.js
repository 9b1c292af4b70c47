// Speaking time by date. Every bar is a link to the search within its period.

import { address, get } from "./api.js";
import { fill, h, roving } from "./dom.js";
import { day, length } from "./format.js";

const MOST_LABELS = 6;

/** `search` is the address's own fields, which each bar narrows. */
export async function chart(parameters, search) {
  const figure = h("figure.chart");
  const draw = (data, perHour) => {
    const about = data.estimated ? "about " : "";
    const value = (bar) => (perHour ? (3600 * bar.seconds) / (bar.analysed || 1) : bar.seconds);
    const words = (amount) => `${length(amount)}${perHour ? " an hour" : ""}`;
    const tallest = Math.max(...data.bars.map(value));
    const every = Math.ceil(data.bars.length / MOST_LABELS);
    const drawBar = (bar, index) => {
      const text = bar.analysed
        ? `${day(bar.period)}: ${about}${length(bar.seconds)} in ${length(bar.analysed)} of news`
        : `${day(bar.period)}: nothing in the archive`;
      const href = address("/search", { ...search, since: bar.period, until: bar.period });
      const show = () => (readout.textContent = text);
      const link = { href, "aria-label": text, onfocus: show, onpointerenter: show };
      return h(
        `li.${bar.analysed ? "covered" : "gap"}`,
        h("a", link, h("span.bar", { style: { "--share": value(bar) / tallest } })),
        index % every === 0 &&
          h(
            index % (2 * every) ? "span.label.odd" : "span.label",
            { "aria-hidden": true },
            day(bar.period),
          ),
      );
    };
    const redraw = (fresh, share, name) => {
      draw(fresh, share);
      figure.querySelector(`[name=${name}]`).focus();
    };
    const unit = (name, label, share) => {
      const onclick = () => redraw(data, share, name);
      return h("button", { name, "aria-pressed": perHour === share, onclick }, label);
    };
    const exactly = async ({ target }) => {
      target.textContent = "Counting…";
      redraw(await get("chart", { ...parameters, exact: true }), perHour, "total");
    };
    const readout = h("span.readout", { "aria-hidden": true });
    const bars =
      tallest > 0 && h("ol.bars", { "aria-label": `By ${data.unit}` }, data.bars.map(drawBar));
    fill(
      figure,
      h(
        "figcaption",
        h("h2", "Speaking time"),
        h("span.total", `${about}${length(data.total)}`),
        bars &&
          data.undated > 0 &&
          h("span.muted", `${about}${length(data.undated)} of it undated`),
        data.estimated && h("button.link", { onclick: exactly }, "From a sample: count exactly"),
        bars &&
          h("span.switch", unit("total", "Total", false), unit("share", "Per hour of news", true)),
      ),
      bars
        ? [h("div.scale", h("span", { "aria-hidden": true }, words(tallest)), readout), bars]
        : h(
            "p.muted",
            "To see it over time, date the programmes with ",
            h("code", "newsface describe"),
            ".",
          ),
    );
    if (bars) roving(bars, "a", true);
  };
  const data = await get("chart", parameters);
  if (data.total > 0) draw(data, false);
  return data.total > 0 && figure;
}
