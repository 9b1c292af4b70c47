// Everything that users have entered, newest first, each with its undo.

import { get, moment } from "../parts/api.js";
import { takeBack } from "../parts/correcting.js";
import { empty, fill, h, heading } from "../parts/dom.js";
import { when } from "../parts/format.js";
import { training } from "../parts/training.js";

const PAGE = 100;

export async function show(main) {
  const list = h("div", { tabindex: -1 });
  let limit = PAGE;
  const draw = async () => {
    const rows = await get("corrections", { limit });
    const further = () => {
      limit += PAGE;
      return redraw();
    };
    fill(
      list,
      rows.length
        ? h(
            "ol.corrections",
            rows.map((row) => correction(row, redraw)),
          )
        : empty(
            "No corrections yet",
            h("p", "Confirm or change a name while watching, or go through the doubtful ones."),
            h("a.button", { href: "/review" }, "Start reviewing"),
          ),
      rows.length === limit && h("button.more", { onclick: further }, "Show more"),
    );
  };
  const redraw = () => draw().then(() => list.focus({ preventScroll: true }));
  await draw();
  const note = h("p.muted", "Each overrules the model, and outlives training and a new ingest.");
  fill(main, h("header.page", heading("Corrections"), note), list, training());
}

function correction(row, redraw) {
  const href = row.programme
    ? moment(row.programme, row.time + 0.01)
    : row.person && `/people/${row.person}`;
  const undo = { onclick: () => takeBack(row, redraw), "aria-label": `Undo: ${row.summary}` };
  return h(
    row.undone ? "li.undone" : "li",
    h("time.muted.figure", { datetime: row.made }, when(row.made)),
    href ? h("a", { href }, row.summary) : h("span", row.summary),
    row.undone ? h("span.muted", "Undone") : h("button.small", undo, "Undo"),
  );
}
