// One speaker's top two names, why, and the ways to correct them.

import { askForName, correct, settle } from "./correcting.js";
import { h } from "./dom.js";
import { ask } from "./forms.js";
import { clock } from "./format.js";
import { chance, evidence, face, nameOf, roleOf } from "./names.js";

/** `appearance` is the one that corrections are pinned to. `refresh` redraws the programme. */
export function speakerPanel(speaker, appearance, player, refresh) {
  const act = (label, making, options = {}) =>
    h("button.small", { onclick: () => settle(making(), refresh), ...options }, label);
  const say =
    (kind, ...values) =>
    () =>
      correct(kind, appearance.id, ...values);
  const jump = (time) => {
    player.seek(time);
    player.play();
  };
  const candidate = (each, rank) => {
    const accepted = rank === 0 && speaker.name !== null;
    const labelled = (verb) => ({ "aria-label": `${verb} ${each.name}` });
    return h(
      "li",
      h(
        "div.candidate",
        h("span.name", each.name),
        chance(each, accepted),
        !(accepted && speaker.confirmed) &&
          act("Confirm", say("confirm", each.name), labelled("Confirm")),
        act("Reject", say("reject", each.name), labelled("Reject")),
      ),
      evidence(each, player.programme.id, jump, speaker.candidates.length > 1 ? 1 : 3),
    );
  };
  const likely = speaker.candidates.map(({ name }) => name);
  const namesake = { title: `Another person who is also called ${speaker.name}` };
  return [
    h(
      "header",
      face(appearance.track === null ? speaker.face : appearance.id),
      h(
        "div.lines",
        h("div.title", nameOf(speaker)),
        h("span.muted", roleOf(speaker) || summary(speaker)),
      ),
    ),
    h(
      "div.actions",
      act(speaker.name ? "Rename…" : "Name…", () => askForName(appearance.id, likely)),
      speaker.candidates.length > 0 && act("Anonymous", say("anonymous")),
      speaker.appearances.length > 1 && act("Split…", () => askToSplit(speaker, appearance)),
      speaker.name && act("Namesake", say("namesake"), namesake),
    ),
    h("ol.candidates", { "aria-label": "Likeliest names" }, speaker.candidates.map(candidate)),
  ];
}

function summary(speaker) {
  if (speaker.name) return speaker.speaking ? "Speaks in this programme" : "Seen, not speaking";
  return speaker.candidates.length ? "No name is sure enough" : "No name was found";
}

function askToSplit(speaker, present) {
  const option = (appearance) =>
    h(
      "label.pick",
      h("input", {
        type: "checkbox",
        name: "id",
        value: appearance.id,
        checked: appearance === present,
      }),
      face(appearance.track === null ? null : appearance.id),
      h("span.time", clock(appearance.start), appearance.track === null && " voice"),
    );
  const choices = h(
    "fieldset.picks",
    h("legend", "Tick the appearances that are of someone else."),
    speaker.appearances.map(option),
  );
  return ask("Split this speaker", choices, "Split them off", (form) => {
    const ids = form.getAll("id").map(Number);
    if (!ids.length) throw new Error("Tick at least one appearance.");
    return correct("split", ...ids);
  });
}
