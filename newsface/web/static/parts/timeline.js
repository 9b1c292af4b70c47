// Stories and speakers along the programme, under one playhead.

import { fill, h, restyle, roving } from "./dom.js";
import { clock, length } from "./format.js";
import { called, certainty, face } from "./names.js";

const STEPS = {
  ArrowLeft: -5,
  ArrowRight: 5,
  ArrowDown: -5,
  ArrowUp: 5,
  PageDown: -60,
  PageUp: 60,
};
const AFTER_START = 0.02; // into an appearance, clear of the frame before it

export function timeline(player, choose) {
  const { duration } = player.programme;
  const placed = ({ start, end }) => ({ "--from": start / duration, "--to": end / duration });
  const timeAt = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    return (duration * (event.clientX - left)) / width;
  };
  const slider = h("div.lane.stories", {
    role: "slider",
    tabindex: 0,
    "aria-label": "Time",
    "aria-valuemin": 0,
    "aria-valuemax": Math.floor(duration),
    onpointerdown: (event) => {
      slider.setPointerCapture(event.pointerId);
      player.seek(timeAt(event));
    },
    onpointermove: (event) =>
      slider.hasPointerCapture(event.pointerId) && player.seek(timeAt(event)),
    onkeydown: (event) => {
      const step = { ...STEPS, Home: -duration, End: duration }[event.key];
      if (!step) return;
      event.preventDefault();
      player.seek(player.time + step);
    },
  });
  const rows = h("ul.speakers", { "aria-label": "Speakers" });
  const element = h(
    "section.timeline",
    { "aria-label": "Timeline" },
    h("div.row", h("span.label.muted", "Stories"), slider),
    rows,
  );
  roving(rows, "button");

  const describe = () => {
    slider.ariaValueNow = Math.floor(player.time);
    slider.ariaValueText = `${clock(player.time)} of ${clock(duration)}`;
  };
  player.addEventListener("settled", describe);
  slider.addEventListener("focus", describe);
  let at = null;
  player.addEventListener("time", () => {
    // Every mark is styled again when this changes, so it moves a pixel or so at a time.
    const now = (player.time / duration).toFixed(3);
    if (now !== at) restyle(element, { "--at": (at = now) });
  });

  const row = (speaker, index) => {
    const own = speaker.appearances;
    const go = (appearance) => {
      player.seek(appearance.start + AFTER_START);
      choose(speaker);
    };
    const next = () => go(own.find(({ start }) => start > player.time) ?? own[0]);
    const nearest = (event) => {
      const away = ({ start, end }) => Math.max(start - timeAt(event), timeAt(event) - end);
      go(own.reduce((best, each) => (away(each) < away(best) ? each : best)));
    };
    const mark = (appearance) => {
      const kind = !appearance.speaking ? "silent" : appearance.track === null ? "heard" : "seen";
      return h(`span.mark.${kind}`, { style: placed(appearance) });
    };
    const label = `${called(speaker)}, speaking ${length(speaker.speaking)}: go to their next appearance`;
    return h(
      `li.row.${certainty(speaker)}`,
      { "data-speaker": speaker.number },
      h(
        "button.label",
        { onclick: next, "aria-label": label, tabindex: index ? -1 : 0 },
        face(speaker.face, "tiny"),
        h("span", called(speaker)),
      ),
      h("div.lane", { onclick: nearest }, own.map(mark)),
    );
  };

  const draw = (programme) => {
    fill(
      slider,
      programme.stories.map((story) =>
        h("span.mark.story", { style: placed(story) }, `${story.number}`),
      ),
      programme.adverts.map((advert) =>
        h("span.mark.advert", { style: placed(advert), title: "Adverts" }),
      ),
    );
    const listed = programme.speakers.filter((speaker) => speaker.name || speaker.speaking);
    fill(rows, listed.sort((a, b) => a.appearances[0].start - b.appearances[0].start).map(row));
    describe();
  };
  const key = (kind, words) => h("span", h(`span.mark.${kind}`), words);
  const legend = h(
    "p.legend.named",
    { "aria-hidden": true },
    key("seen", "speaking on camera"),
    key("heard", "off camera"),
    key("silent", "seen, not speaking"),
    key("seen.doubtful", "name in doubt"),
  );
  const reveal = (speaker) => {
    rows.querySelector(".present")?.classList.remove("present");
    const own = rows.querySelector(`[data-speaker="${speaker.number}"]`);
    own?.classList.add("present");
    if (!own || rows.matches(":hover, :focus-within")) return;
    const top = own.offsetTop - rows.scrollTop;
    if (top < 0 || top + own.offsetHeight > rows.clientHeight) {
      rows.scrollTop = own.offsetTop - rows.clientHeight / 3;
    }
  };
  return { elements: [element, legend], draw, reveal };
}
