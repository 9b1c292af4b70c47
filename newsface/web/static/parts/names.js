// Faces, names and the evidence for them, wherever they are shown.

import { moment } from "./api.js";
import { dotted, h, icon } from "./dom.js";
import { capital, clock, length, percent } from "./format.js";

const WORTH_A_LOOK = 0.05; // as `newsface query --maybe` has it
const SOURCES = {
  banner: "Banner",
  caption: "Captions",
  link: "Another programme",
  user: "A user",
};

/** The name always stands beside it, so the picture needs no words. */
export function face(appearance, size = "medium") {
  const frame = h(`span.face.${size}`, icon("person"));
  if (appearance != null) {
    const source = { loading: "lazy", alt: "", src: `/api/appearances/${appearance}/face` };
    frame.append(h("img", { ...source, onerror: ({ target }) => target.remove() }));
  }
  return frame;
}

export function certainty(speaker) {
  if (speaker.name) return "named";
  return speaker.candidates[0]?.probability >= WORTH_A_LOOK ? "doubtful" : "unnamed";
}

/** A name that newsface does not stand behind is never printed as the speaker's. */
export function called(speaker) {
  const staff = speaker.role !== "subject" && speaker.role;
  return speaker.name ?? `Unnamed ${staff || (speaker.speaking ? "speaker" : "face")}`;
}

export function nameOf(speaker) {
  return [
    speaker.name
      ? h("a.name", { href: `/people/${speaker.person}` }, speaker.name)
      : h("span.name.muted", called(speaker)),
    speaker.confirmed && h("span.badge.good", icon("check"), "Confirmed"),
  ];
}

export function guess(speaker) {
  const text = ({ name, probability }) => `Perhaps ${name}, ${percent(probability)}`;
  return certainty(speaker) === "doubtful" && h("span.badge.doubt", text(speaker.candidates[0]));
}

export function roleOf(speaker) {
  return speaker.role_line ?? (speaker.name && speaker.role !== "subject" && capital(speaker.role));
}

/** `jump` takes a time in the programme that is playing. The weaker evidence is folded away. */
export function evidence(candidate, programme, jump, atOnce = 2) {
  const line = (piece) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      jump(piece.time);
    };
    const source = dotted(SOURCES[piece.source], piece.reason);
    return h(
      "li",
      h(
        "a",
        { href: moment(programme, piece.time), onclick },
        h("span.time", clock(piece.time)),
        h("span", h("span.source", source), h("q", piece.text)),
      ),
    );
  };
  const list = (pieces) =>
    h("ul.evidence", { "aria-label": `Evidence for ${candidate.name}` }, pieces.map(line));
  const [first, rest] = [candidate.evidence.slice(0, atOnce), candidate.evidence.slice(atOnce)];
  return [
    first.length > 0 && list(first),
    rest.length > 0 && h("details.rest", h("summary", `${rest.length} more`), list(rest)),
  ];
}

export function chance(candidate, accepted) {
  return h(
    `span.chance.${accepted ? "named" : "doubtful"}`,
    h("span.meter", { style: { "--share": candidate.probability } }),
    percent(candidate.probability),
  );
}

export function personCard(person, note = length(person.airtime)) {
  return h(
    "li",
    h(
      "a.person",
      { href: `/people/${person.id}` },
      face(person.face),
      h(
        "span.lines",
        h("span.name", person.name),
        person.role_line && h("span.muted", person.role_line),
        h("span.muted.figure", note),
      ),
    ),
  );
}
