// Search results, each of which plays from its own moment.

import { get, moment } from "./api.js";
import { dotted, h, icon } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { growing, openDialog } from "./forms.js";
import { around, clock, day, length } from "./format.js";
import { moreLikeThis } from "./player.js";
import { called, face, guess, nameOf, roleOf } from "./names.js";

const LONGEST_QUOTE = 260; // characters

/** The list and its "more" button, or null where nothing matches. */
export async function soundbites(parameters) {
  const fetchPage = (after) => get("search", { ...parameters, after });
  const first = await fetchPage();
  const pattern = patternOf(`${parameters.said ?? ""} ${parameters.about ?? ""}`);
  const draw = (row) => soundbite(row, pattern);
  return first.items.length ? growing(h("ol.soundbites"), first, fetchPage, draw) : null;
}

function soundbite(row, pattern) {
  const source = dotted(day(row.date), row.channel, row.show ?? row.video);
  const href = moment(row.programme, row.start + 0.01);
  const label = `Play ${called(row)} at ${clock(row.start)} of ${row.show ?? row.video}`;
  const onclick = () => play(row, source, href);
  return h(
    "li.soundbite",
    h("button.playable", { onclick, "aria-label": label }, face(row.face, "large"), icon("play")),
    h(
      "div",
      h("div.title", nameOf(row), h("span.muted", roleOf(row)), guess(row)),
      row.text && h("p.said", quoted(row.text, pattern)),
      h(
        "p.source",
        dotted(
          h("a", { href }, source, ` at ${clock(row.start)}`),
          length(row.end - row.start),
          row.speaking ? !row.box && "off camera" : "not speaking",
        ),
      ),
    ),
  );
}

async function play(row, source, href) {
  const { player, replay } = await excerpt(row);
  const dialog = openDialog(
    called(row),
    player.screen,
    player.controls(h("button.quiet", { onclick: replay }, "Replay"), moreLikeThis(player)),
    row.text && h("p.said", { tabindex: 0 }, row.text),
    h("p.source", source, " · ", h("a", { href }, "Open the programme here")),
  );
  dialog.classList.add("wide");
  dialog.addEventListener("close", () => player.close());
  player.playButton.focus();
  replay();
}

/** The index matches stems. For marking, it is enough that a word begins alike. */
function patternOf(words) {
  const stems = (words.match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => word !== "OR" && word !== "AND")
    .map((word) => word.replace(/(?<=.{3})(ing|ed|es|ies|[esy])$/iu, ""))
    .map((stem) => `${stem}(?:\\p{L}?(?:e|s|y|ies|es|ed|ing|ings))?`);
  return stems.length
    ? new RegExp(`(?<![\\p{L}\\p{N}])(${stems.join("|")})(?![\\p{L}\\p{N}])`, "iu")
    : null;
}

function quoted(text, pattern) {
  const part = around(text, pattern ? text.search(pattern) : 0, LONGEST_QUOTE);
  return pattern
    ? part.split(pattern).map((piece, index) => (index % 2 ? h("mark", piece) : piece))
    : part;
}
