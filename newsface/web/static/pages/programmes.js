// The catalogue, newest first.

import { moment } from "../parts/api.js";
import { dotted, empty, fill, h, heading } from "../parts/dom.js";
import { field, filterForm, growing, pagesOf, programmeFields } from "../parts/forms.js";
import { clock, counted, day, length, titleOf } from "../parts/format.js";
import { face } from "../parts/names.js";

export async function show(main, { archive, query }) {
  const fetchPage = pagesOf("programmes", query);
  const count = h("p.muted");
  fill(
    main,
    h("header.page", heading("Programmes"), count),
    filterForm(
      "Filter the programmes",
      field("Title or file name", "words", query.words, { type: "search" }),
      programmeFields(archive, query),
      h("button", "Filter"),
    ),
  );
  const first = await fetchPage().catch((error) => ({ error }));
  const all = counted(archive.programmes, "programme");
  const whole = first.error || first.total === archive.programmes;
  fill(count, whole ? dotted(all, length(archive.seconds)) : `${first.total} of ${all}`);
  main.append(
    ...(first.total
      ? growing(h("ol.programmes"), first, fetchPage, programme)
      : [empty("No programme matches", h("p", first.error?.message ?? "Try fewer filters."))]),
  );
}

function programme(row) {
  const title = titleOf(row);
  const others = row.named - row.people.length;
  const names = row.people.map(({ name }) => name).join(", ");
  return h(
    "li",
    h("span.date.figure", day(row.date) ?? h("span.muted", "Undated")),
    h(
      "span.lines",
      h("a.name", { href: moment(row.id) }, title),
      h("span.muted", dotted(row.channel, row.title && row.show, title !== row.video && row.video)),
    ),
    h(
      "span.cast",
      h(
        "span.faces",
        row.people.filter((person) => person.face).map((person) => face(person.face, "small")),
      ),
      h("span.muted", names || "Nobody named", others > 0 && ` and ${others} more`),
    ),
    h("span.duration.figure.muted", clock(row.duration)),
  );
}
