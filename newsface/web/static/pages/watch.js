// A programme: its picture with the faces named, who speaks when, and what they say.

import { address, get, moment } from "../parts/api.js";
import { followFaces } from "../parts/boxes.js";
import { dotted, fill, h, heading, icon, iconButton, shortcuts } from "../parts/dom.js";
import { ask, field } from "../parts/forms.js";
import { day, percent, titleOf } from "../parts/format.js";
import { called, certainty, chance } from "../parts/names.js";
import { tell } from "../parts/notice.js";
import { moreLikeThis, Player } from "../parts/player.js";
import { speakerPanel } from "../parts/speaker.js";
import { timeline } from "../parts/timeline.js";
import { transcript } from "../parts/transcript.js";

const ADDRESS_MILLISECONDS = 250; // browsers limit how often it may be rewritten

async function load(id) {
  const programme = await get(`programmes/${id}`);
  const speakers = new Map(programme.speakers.map((each) => [each.number, each]));
  programme.speakerOf = (appearance) => speakers.get(appearance.speaker);
  for (const speaker of programme.speakers) speaker.appearances = [];
  for (const each of programme.appearances) programme.speakerOf(each).appearances.push(each);
  return programme;
}

export async function show(main, { id, query }) {
  let programme = await load(id);
  const player = new Player(programme);
  const current = () =>
    programme.appearances.filter(({ start, end }) => start <= player.time && player.time < end);
  const panel = h("section.speaker", { "aria-label": "Who this is", tabindex: -1 });
  let shown = null;

  const inspect = (appearance) => {
    if (!appearance || appearance === shown) return;
    const focused = panel.contains(document.activeElement);
    shown = appearance;
    fill(panel, speakerPanel(programme.speakerOf(appearance), appearance, player, refresh));
    if (focused) panel.focus();
    lanes.reveal(programme.speakerOf(appearance));
  };
  // The panel follows the speaker, but never changes under someone who is using it.
  const follow = () => {
    const now = current();
    if (now.includes(shown) || panel.matches(":hover, :focus-within")) return;
    if (!document.querySelector("dialog")) inspect(now.find((each) => each.speaking) ?? now[0]);
  };
  const lanes = timeline(player, (speaker) =>
    inspect(current().find((each) => each.speaker === speaker.number)),
  );
  const words = transcript(player);
  const draw = () => {
    lanes.draw(programme);
    words.draw(programme);
    player.dispatchEvent(new Event("time"));
  };
  const refresh = async () => {
    programme = await load(id);
    const same = programme.appearances.find((each) => each.id === shown.id);
    draw();
    inspect(same);
    panel.focus();
  };

  player.seek(Number(query.t) || 0);
  const boxes = followFaces(player, current, (appearance) => {
    const enter = () => inspect(appearance);
    const onclick = () => {
      player.pause();
      enter();
      panel.focus();
    };
    return box(programme.speakerOf(appearance), { onpointerenter: enter, onfocus: enter, onclick });
  });
  const toggleBoxes = () => (boxButton.ariaPressed = !(boxes.hidden = !boxes.hidden));
  const boxButton = iconButton("boxes", "Show names on faces", toggleBoxes, {
    "aria-pressed": true,
  });
  const seen = programme.cues.includes("picture");

  fill(
    panel,
    h("p.muted", "Whoever is seen or heard is shown here, with the evidence for their name."),
  );
  fill(
    main,
    header(programme),
    h(
      "div.viewing",
      player.screen,
      player.controls(
        h(
          "button.quiet",
          { onclick: () => copyLink(player) },
          icon("link"),
          h("span.wordy", "Copy link"),
        ),
        moreLikeThis(player),
        seen && boxButton,
      ),
      lanes.elements,
    ),
    h(
      "div.reading",
      panel,
      h("section.words", { "aria-label": "Transcript" }, h("h2", "Transcript"), words.element),
    ),
  );
  player.addEventListener("time", follow);
  keepAddress(player);
  draw();
  const step = (seconds) => () => player.seek(player.time + seconds);
  const toStory = (story) => story && player.seek(story.start + 0.02);
  shortcuts({
    " ": () => player.toggle(),
    k: () => player.toggle(),
    j: step(-5),
    l: step(5),
    b: toggleBoxes,
    p: () => toStory(programme.stories.findLast(({ start }) => start < player.time - 2)),
    n: () => toStory(programme.stories.find(({ start }) => start > player.time)),
  });
  await player.load();
}

function header(programme) {
  const title = titleOf(programme);
  const about = [day(programme.date), programme.channel, programme.title && programme.show];
  return h(
    "header.page",
    heading(title),
    h(
      "p.muted",
      dotted(...about, programme.identifier, title !== programme.video && programme.video),
    ),
    h("a.button", { href: address("/review", { programme: programme.id }) }, "Review its names"),
    programme.notes.length > 0 && h("p.notes.muted", programme.notes.join(" ")),
  );
}

function box(speaker, handlers) {
  const odds = speaker.candidates.map(({ name, probability }) => `${name} ${percent(probability)}`);
  const line = (each, rank) => [h("span", each.name), chance(each, !rank && speaker.name)];
  return h(
    `button.box.${certainty(speaker)}`,
    { "aria-label": [called(speaker), ...odds].join(". "), ...handlers },
    speaker.name && h("span.tag", speaker.name),
    h("span.tip", !speaker.name && h("span.caveat", called(speaker)), speaker.candidates.map(line)),
  );
}

function keepAddress(player) {
  let timer;
  const rewrite = () => history.replaceState(null, "", moment(player.programme.id, player.time));
  player.addEventListener("settled", () => {
    clearTimeout(timer);
    timer = setTimeout(rewrite, ADDRESS_MILLISECONDS);
  });
}

async function copyLink(player) {
  const { href } = new URL(moment(player.programme.id, player.time), location.href);
  try {
    await navigator.clipboard.writeText(href);
    tell("The link to this moment is copied.");
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    await ask(
      "The link to this moment",
      field("Copy it", "link", href, { readonly: true }),
      "Done",
      () => {},
    );
  }
}
