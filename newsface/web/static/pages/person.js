// One person: their faces, spellings and roles, when they spoke, and with whom.

import { address, get, moment } from "../parts/api.js";
import { chart } from "../parts/chart.js";
import { correct, settle } from "../parts/correcting.js";
import { dotted, fill, h, heading, roving, section } from "../parts/dom.js";
import { ask, field } from "../parts/forms.js";
import { clock, counted, day, days, length } from "../parts/format.js";
import { face, personCard, roleOf } from "../parts/names.js";
import { soundbites } from "../parts/soundbites.js";

export async function show(main, { id }) {
  const person = await get(`people/${id}`);
  const own = { person: person.id };
  const refresh = () => show(main, { id }).then(() => main.focus());
  const act = (label, making) =>
    h("button", { onclick: () => settle(making(person), refresh) }, label);
  const [figure, said] = await Promise.all([chart(own, own), soundbites({ ...own, limit: 6 })]);
  const search = address("/search", { ...own, soundbites: said ? null : "false" });
  fill(
    main,
    h(
      "header.profile",
      face(person.face, "huge"),
      h(
        "div.lines",
        heading(person.name),
        h("p.muted", dotted(roleOf(person), days(person.first, person.last))),
      ),
      h(
        "div.actions",
        h("a.button", { href: search }, said ? "Search their words" : "List their appearances"),
        act("Merge…", askToMerge),
        act("Add an authority link…", askForAuthority),
      ),
    ),
    h(
      "div.story",
      totals(person),
      figure,
      faces(person),
      said && section("Latest soundbites", said),
    ),
    h("div.facts", facts(person)),
  );
}

function totals(person) {
  const figures = {
    Programmes: person.programmes.toLocaleString("en-GB"),
    "On screen": length(person.on_screen),
    "Speaking on camera": length(person.speaking_on_camera),
    "Speaking off camera": length(person.speaking_off_camera),
  };
  return h(
    "dl.totals",
    Object.entries(figures).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

function faces(person) {
  const link = (seen) => {
    const title = `${day(seen.date) ?? seen.video} at ${clock(seen.start)}`;
    const href = moment(seen.programme, seen.start + 0.01);
    return h(
      "li",
      h("a", { href, title, "aria-label": `Watch: ${title}` }, face(seen.id, "large")),
    );
  };
  const list = h("ul.gallery", person.faces.map(link));
  roving(list, "a", true);
  return person.faces.length > 0 && section("Faces", list);
}

function facts(person) {
  const listed = (title, items, draw) =>
    items.length > 0 && section(title, h("ul.plain", items.map(draw)));
  const line = ({ text, count, first, last }) =>
    h("li.lines", text, h("span.muted", dotted(days(first, last), counted(count, "time"))));
  const authority = (href) =>
    h("li", h("a", { href, rel: "noreferrer" }, href.replace(/^https?:\/\/(www\.)?/, "")));
  const latest = person.companions_from < person.programmes;
  return [
    listed("Spellings", person.spellings, (spelling) => h("li", spelling)),
    listed("Role lines", person.role_lines, line),
    listed("Authority links", person.authorities, authority),
    person.companions.length > 0 &&
      section(
        "Appears with",
        latest && h("p.muted", `In their latest ${person.companions_from} programmes.`),
        h(
          "ol.companions",
          person.companions.map((each) =>
            personCard(each, counted(each.stories, "story", "stories")),
          ),
        ),
      ),
  ];
}

function askForAuthority(person) {
  const label = "A Wikidata id, a Library of Congress id or a web address";
  const link = field(label, "link", "", { placeholder: "Q42 or n80076765", required: true });
  return ask(`An authority for ${person.name}`, link, "Add the link", (form) =>
    correct("authority", person.id, form.get("link")),
  );
}

function askToMerge(person) {
  const choices = h("div.choices", { role: "radiogroup", "aria-label": "People found" });
  const option = (other) =>
    h(
      "label.person",
      h("input", { type: "radio", name: "other", value: other.id }),
      face(other.face, "small"),
      h(
        "span.lines",
        h("span.name", other.name),
        h("span.muted", dotted(other.role_line, length(other.airtime))),
      ),
    );
  let typed;
  const find = async (name) => {
    typed = name;
    const { items } = await get("people", { name, limit: 7 });
    const others = items.filter((other) => other.id !== person.id);
    if (name === typed)
      fill(
        choices,
        others.length ? others.map(option) : h("p.muted", "Nobody else is called that."),
      );
  };
  const surname = person.name.split(" ").at(-1);
  find(surname);
  const children = [
    h("p.muted", "Their appearances and spellings go to the person you choose."),
    field("Find by name", "name", surname, { oninput: ({ target }) => find(target.value) }),
    choices,
  ];
  return ask(`Merge ${person.name} into…`, children, "Merge", (form) => {
    if (!form.get("other")) throw new Error("Choose a person.");
    return correct("merge", person.id, Number(form.get("other")));
  });
}
