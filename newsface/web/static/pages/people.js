// Everyone who is named.

import { empty, fill, h, heading } from "../parts/dom.js";
import { choice, field, filterForm, growing, pagesOf } from "../parts/forms.js";
import { counted } from "../parts/format.js";
import { personCard } from "../parts/names.js";

const ORDERS = [
  ["airtime", "Most airtime"],
  ["name", "By name"],
];

export async function show(main, { query }) {
  const fetchPage = pagesOf("people", query);
  const first = await fetchPage();
  const nobody = query.name
    ? empty("Nobody is called that", h("p", "Try the start of a first name or a surname."))
    : empty("Nobody is named yet", h("a.button", { href: "/review" }, "Name some speakers"));
  fill(
    main,
    h("header.page", heading("People"), h("p.muted", counted(first.total, "person", "people"))),
    filterForm(
      "Find a person",
      field("Name", "name", query.name, { type: "search" }),
      choice("Order", "order", query.order, ORDERS),
      h("button", "Find"),
    ),
    first.total ? growing(h("ol.people"), first, fetchPage, (each) => personCard(each)) : nobody,
  );
}
