// One speaker at a time, the most doubtful first, with a key for each answer.

import { get, moment } from "../parts/api.js";
import { askForName, correct, undo } from "../parts/correcting.js";
import { dotted, empty, fill, h, heading, shortcuts } from "../parts/dom.js";
import { excerpt } from "../parts/excerpt.js";
import { tick } from "../parts/forms.js";
import { around, capital, clock, counted, day, percent } from "../parts/format.js";
import { chance, evidence, face } from "../parts/names.js";
import { announce } from "../parts/notice.js";
import { training } from "../parts/training.js";

const MOST_FACES = 10;
const CONTEXT = 170; // characters of what others say before and after

export async function show(main, { query }) {
  const steps = []; // what was done, each with the place in the queue that it was done from
  let [after, question, clip, busy] = [null, null, null, false];
  const count = h("p.muted");
  const card = h("div.question", { tabindex: -1 });
  const latest = h("p.latest", { role: "status" });
  const autoplay = tick(
    "Play each by itself",
    "autoplay",
    localStorage.getItem("autoplay") !== "false",
  );
  autoplay.addEventListener("change", ({ target }) =>
    localStorage.setItem("autoplay", target.checked),
  );

  const advance = async (play = autoplay.control.checked) => {
    const queue = await get("review", { programme: query.programme, after });
    clip?.player.close();
    question = queue.question;
    clip = question && (await excerpt(question.appearance));
    const answered = steps.filter((step) => step.made).length;
    const waiting = `${queue.more ? "Over " : ""}${counted(queue.waiting, "speaker")} waiting`;
    fill(
      count,
      dotted(query.programme && "In one programme", waiting, answered && `${answered} answered`),
    );
    const focused = card.contains(document.activeElement);
    fill(
      card,
      question ? [viewing(question, clip), answers(question, clip, key)] : finished(steps, key),
    );
    if (focused) card.focus({ preventScroll: true });
    announce(question ? spoken(question.appearance) : "Nobody is left to review.");
    if (play) clip?.replay();
  };
  // A key that is held, or pressed before the next speaker is shown, must not answer for them.
  const alone = (act) => async (event) => {
    if (busy || event?.repeat) return;
    busy = true;
    card.ariaBusy = "true";
    try {
      await act();
    } finally {
      busy = false;
      card.ariaBusy = null;
    }
  };
  const answer = (making) =>
    alone(async () => {
      const made = question && (await making(question.appearance));
      if (!made) return;
      steps.push({ after, made });
      fill(latest, `${made.summary}.`);
      await advance();
    });
  const confirm = (rank) =>
    answer(
      ({ id, candidates }) => candidates[rank] && correct("confirm", id, candidates[rank].name),
    );
  const actions = {
    1: confirm(0),
    2: confirm(1),
    n: answer(({ id }) => {
      clip.player.pause();
      return askForName(id, question.names);
    }),
    a: answer(({ id }) => correct("anonymous", id)),
    y: answer(({ id }) => correct("named", id)),
    s: alone(async () => {
      if (!question) return;
      steps.push({ after });
      after = question.place;
      fill(latest, "Skipped.");
      await advance();
    }),
    u: alone(async () => {
      const step = steps.pop();
      if (!step) return fill(latest, "Nothing to undo.");
      if (step.made) await undo(step.made);
      fill(latest, step.made ? `Undone: ${step.made.summary}.` : "Back to the one you skipped.");
      after = step.after;
      return advance();
    }),
    r: () => clip?.replay(),
    " ": () => clip?.player.toggle(),
  };
  const key = (name, ...label) =>
    h(
      "button.answer",
      { onclick: actions[name], "aria-keyshortcuts": name },
      h("kbd", { "aria-hidden": true }, name.toUpperCase()),
      label,
    );

  fill(
    main,
    h("header.page", heading("Review"), count, latest, autoplay),
    card,
    training(alone(() => advance(false))),
  );
  shortcuts(actions);
  await advance(false);
}

function viewing({ appearance, faces, before, after }, { player, replay }) {
  const source = dotted(
    day(appearance.date),
    appearance.channel,
    appearance.show ?? appearance.video,
  );
  const line = (label, text, kind) => text && [h("dt", label), h(`dd.${kind}`, text)];
  return h(
    "div.viewing",
    player.screen,
    player.controls(h("button.quiet", { onclick: replay, "aria-keyshortcuts": "r" }, "Replay")),
    h(
      "p.source",
      h(
        "a",
        { href: moment(appearance.programme, appearance.start + 0.01) },
        source,
        ` at ${clock(appearance.start)}`,
      ),
    ),
    h(
      "dl.context",
      line("Before", around(before, Infinity, CONTEXT), "muted"),
      line("They say", around(appearance.text, 0, 2 * CONTEXT), "own"),
      line("After", around(after, 0, CONTEXT), "muted"),
    ),
    faces.length > 1 &&
      h(
        "div.faces",
        faces.slice(0, MOST_FACES).map((id) => face(id, "small")),
      ),
  );
}

function answers({ appearance }, { player }, key) {
  const jump = (time) => {
    player.seek(time);
    player.play();
  };
  const candidate = (each, rank) =>
    h(
      "li",
      key(`${rank + 1}`, h("span.name", each.name), chance(each, !rank && appearance.name)),
      evidence(each, appearance.programme, jump),
    );
  const state = appearance.name ? `Now named ${appearance.name}` : "Now unnamed";
  return h(
    "div.answers",
    h(
      "header",
      face(appearance.face, "large"),
      h(
        "div.lines",
        h("h2", appearance.speaking ? "Who is speaking?" : "Who is this?"),
        h("span.muted", dotted(state, capital(appearance.role), !appearance.box && "off camera")),
      ),
    ),
    h("ol.candidates", { "aria-label": "Likeliest names" }, appearance.candidates.map(candidate)),
    h(
      "div.others",
      key("n", "Another name…"),
      key("a", "Anonymous"),
      key("y", "Named in this story"),
      key("s", "Skip"),
      key("u", "Undo"),
    ),
    h(
      "p.muted.hint",
      "“Named in this story” says that their name is somewhere in its words, without saying which. It is quick, and the model learns from it.",
    ),
  );
}

function finished(steps, key) {
  const skipped = steps.filter((step) => !step.made).length;
  return empty(
    "Nobody is left to review",
    h(
      "p",
      skipped ? `You skipped ${counted(skipped, "speaker")}.` : "Every speaker has an answer.",
    ),
    h(
      "div.actions",
      skipped > 0 && h("a.button", { href: location.href }, "Go round again"),
      steps.length > 0 && key("u", "Undo"),
    ),
  );
}

function spoken({ candidates, text }) {
  const names = candidates.map(
    ({ name, probability }, rank) => `${rank + 1}: ${name}, ${percent(probability)}.`,
  );
  return `Who is this? ${names.join(" ") || "No name was found."} ${text && `They say: ${around(text, 0, CONTEXT)}`}`;
}
