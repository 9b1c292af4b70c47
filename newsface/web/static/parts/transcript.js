// What is said, by story and speaker, following the player.

import { moment } from "./api.js";
import { fill, h, roving } from "./dom.js";
import { clock } from "./format.js";
import { called, certainty } from "./names.js";

const HANDS_OFF_MILLISECONDS = 4000; // after the reader scrolls it
const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });

/** Only an appearance's ends are timed, so its sentences share its time by their lengths. */
function sentencesOf({ text, start, end }) {
  return [...SENTENCES.segment(text)].map(({ segment, index }) => ({
    text: `${segment.trim()} `,
    start: start + ((end - start) * index) / text.length,
  }));
}

export function transcript(player) {
  const element = h("div.transcript");
  const offer = roving(element, "a");
  let sentences = [];
  let shown = null;
  let handled = -Infinity;
  for (const name of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    element.addEventListener(name, () => (handled = performance.now()), { passive: true });
  }

  const follow = () => {
    const now = sentences.findLast(({ start }) => start <= player.time + 0.05);
    if (now === shown) return;
    shown?.element.removeAttribute("aria-current");
    shown = now;
    now?.element.setAttribute("aria-current", "true");
    if (!now || performance.now() - handled < HANDS_OFF_MILLISECONDS) return;
    if (!element.contains(document.activeElement)) offer(now.element);
    element.scrollTo({ top: now.element.offsetTop - element.clientHeight / 3 });
  };
  player.addEventListener("time", follow);

  const link = (sentence) => {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      player.seek(sentence.start + 0.02);
    };
    const href = moment(player.programme.id, sentence.start);
    const tabindex = sentences.push(sentence) === 1 ? 0 : -1;
    return (sentence.element = h(
      "a",
      { href, onclick, tabindex, draggable: "false" },
      sentence.text,
    ));
  };

  const draw = (programme) => {
    const blocks = [];
    let last = {};
    sentences = [];
    for (const appearance of programme.appearances.filter(({ text }) => text)) {
      const middle = (appearance.start + appearance.end) / 2;
      const story = programme.stories.find(({ start, end }) => start <= middle && middle < end);
      const speaker = programme.speakerOf(appearance);
      if (!blocks.length || story !== last.story) {
        blocks.push(h("h3", story ? `Story ${story.number}` : "Adverts"));
      }
      if (story !== last.story || speaker !== last.speaker) {
        last = { story, speaker, words: h("p") };
        const who = [h("span.name", called(speaker)), h("span.time", clock(appearance.start))];
        blocks.push(h(`div.turn.${certainty(speaker)}`, h("div.who", who), last.words));
      }
      last.words.append(...sentencesOf(appearance).map(link));
    }
    sentences.sort((a, b) => a.start - b.start);
    fill(element, blocks.length ? blocks : h("p.muted", "This programme has no captions."));
    follow();
  };
  return { element, draw };
}
