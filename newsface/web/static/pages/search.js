// Soundbites by name, words and every other filter of `newsface query`.

import { address, get } from "../parts/api.js";
import { chart } from "../parts/chart.js";
import { empty, fill, h, heading, icon } from "../parts/dom.js";
import { choice, field, filterForm, nameField, programmeFields, tick } from "../parts/forms.js";
import { soundbites } from "../parts/soundbites.js";

const ROLES = [
  ["", "Any"],
  ["subject", "Subject"],
  ["reporter", "Reporter"],
  ["anchor", "Anchor"],
];
const FURTHER = "with role video channel show since until confirmed certainty soundbites".split(
  " ",
);

export async function show(main, { archive, query }) {
  const results = h("div.results");
  const person = query.person && (await get(`people/${query.person}`));
  fill(main, h("header.page", heading("Search")), form(archive, query, person), results);
  if (!location.search) main.querySelector("input").focus();
  try {
    fill(results, await found(query));
  } catch (error) {
    fill(results, h("p.failure", { role: "alert" }, error.message));
  }
}

function form(archive, query, person) {
  return filterForm(
    "Search the archive",
    nameField("Name", "name", query.name, { placeholder: "Any part of it" }),
    field("Said", "said", query.said, { placeholder: 'bridge OR "sea wall"' }),
    field("In a story about", "about", query.about, { placeholder: "Words in the story" }),
    h("button.primary", "Search"),
    person && h("div.ticks", tick(`Only ${person.name}`, "person", true, person.id)),
    h(
      "details",
      { open: FURTHER.some((name) => query[name]) },
      h("summary", "More filters"),
      h(
        "div.further",
        nameField("In a story with", "with", query.with),
        choice("Role", "role", query.role, ROLES),
        field("File or identifier", "video", query.video),
        programmeFields(archive, query),
      ),
      h(
        "div.ticks",
        tick("Confirmed names only", "confirmed", query.confirmed),
        tick("Unnamed speakers too", "certainty", query.certainty === "all", "all"),
        tick("Every appearance, silent ones too", "soundbites", query.soundbites, "false"),
      ),
    ),
  );
}

async function found(query) {
  const apart =
    !query.certainty &&
    !query.confirmed &&
    (query.name || query.person || query.said || query.about);
  const [sure, figure, doubtful] = await Promise.all([
    soundbites(query),
    chart(query, query),
    apart && soundbites({ ...query, certainty: "doubtful", limit: 5 }),
  ]);
  const download = (label, more) =>
    h(
      "a.button",
      { href: address("/api/search.csv", { ...query, ...more }), download: true },
      icon("download"),
      label,
    );
  const listing = (kind, title, note, link, rows) =>
    h(
      `section.${kind}`,
      { "aria-label": title },
      h("header.over", h("h2", title), h("span.muted", note), link),
      rows,
    );
  const title = query.soundbites ? "Appearances" : "Soundbites";
  return [
    figure,
    h(
      "div.found",
      sure
        ? listing("sure", title, "Newest first", download("CSV"), sure)
        : await nothing(query, doubtful),
      doubtful &&
        listing(
          "doubts",
          "Doubtful",
          "Not sure enough to name. Check before you quote.",
          download("CSV with these", { certainty: "maybe" }),
          doubtful,
        ),
    ),
  ];
}

async function nothing(query, doubtful) {
  const known = query.name && (await get("people", { name: query.name, limit: 1 })).total;
  const near = query.name && !known ? await get("suggestions", { name: query.name }) : [];
  const link = (label, more) =>
    h("a.button", { href: address("/search", { ...query, ...more }) }, label);
  return empty(
    doubtful ? "No sure match" : "Nothing matches",
    h("p", near.length ? "Did you mean:" : "Try fewer words or filters."),
    h(
      "div.actions",
      near.map((name) => link(name, { name })),
      known > 0 && !query.soundbites && link("Include silent appearances", { soundbites: "false" }),
      !query.name && !query.certainty && link("Include unnamed speakers", { certainty: "all" }),
    ),
  );
}
