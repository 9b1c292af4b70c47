// Shots like the liked ones. Each thumb changes the address, so a search can be shared.

import { address, get, moment, send } from "../parts/api.js";
import { empty, fill, h, heading, iconButton } from "../parts/dom.js";
import { tick } from "../parts/forms.js";
import { clock, counted, percent } from "../parts/format.js";
import { announce } from "../parts/notice.js";

const [FIRST_POLL_MILLISECONDS, POLL_MILLISECONDS] = [50, 500];

export async function show(main) {
  const given = new URLSearchParams(location.search);
  const examples = { like: given.getAll("like"), unlike: given.getAll("unlike") };
  const regions = tick("Show what matched", "regions", true);
  const chosen = h("div.examples", { tabindex: -1 });
  const results = h("div.alike", { tabindex: -1 });
  const notes = h("div.muted");
  const advice = h("p.muted", "Thumbs up and down refine the search.");
  fill(main, h("header.page", heading("More like this"), advice, regions), chosen, notes, results);
  if (!examples.like.length) {
    return fill(
      results,
      empty("No shot is chosen", h("p", "Press “More like this” under any video.")),
    );
  }

  let searches = 0;
  const search = async () => {
    const own = ++searches;
    const shots = await get("similar", examples);
    if (own !== searches) return;
    const place = [...results.querySelectorAll("button")].indexOf(document.activeElement);
    const list = h(
      "ol.shots",
      { "aria-label": "Similar shots" },
      shots.map((each) => shot(each, judge)),
    );
    fill(results, shots.length ? list : empty("There are no other shots"));
    if (place >= 0) (results.querySelectorAll("button")[place] ?? results).focus();
    announce(
      `${counted(shots.length, "shot")}, from ${examples.like.length} liked and ${examples.unlike.length} unliked.`,
    );
  };
  const judge = (example, verdict) => {
    for (const kind of ["like", "unlike"])
      examples[kind] = examples[kind].filter((each) => each !== example);
    examples[verdict]?.push(example);
    history.replaceState(null, "", address("/similar", examples));
    drawExamples();
    if (!verdict) chosen.focus();
    return search();
  };
  const drawExamples = () => {
    const row = (kind, title) =>
      examples[kind].length > 0 &&
      h(
        `section.${kind}`,
        { "aria-label": title },
        h("h2", title),
        h(
          "ul",
          examples[kind].map((each) =>
            example(each, (kind === "unlike" || examples.like.length > 1) && judge),
          ),
        ),
      );
    fill(chosen, row("like", "Like"), row("unlike", "Unlike"));
  };

  drawExamples();
  main.removeAttribute("aria-busy");
  const job = await indexed(examples.like[0], results);
  fill(
    notes,
    job.messages.map((message) => h(job.state === "failed" ? "p.failure" : "p", message)),
  );
  return job.state === "failed" ? fill(results) : search();
}

async function indexed(like, place) {
  let job = await send(address("similar/index", { like }));
  const bar = h("progress", { "aria-label": "Indexing" });
  const task = h("p");
  const waiting = empty(
    "Looking through the shots",
    h("p", "Each is looked at once; later searches are quick."),
    bar,
    task,
  );
  for (let pause = FIRST_POLL_MILLISECONDS; job.state === "running";) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    job = await get("similar/index");
    pause = Math.min(2 * pause, POLL_MILLISECONDS);
    if (pause === POLL_MILLISECONDS && !waiting.isConnected) fill(place, waiting);
    if (job.share) bar.value = job.share;
    fill(task, job.share && `${job.task}: ${percent(job.share)}`);
  }
  return job;
}

function still(programme, time, label, ...over) {
  const src = address(`/api/programmes/${programme}/still`, { time });
  const picture = h("img", { src, alt: "", loading: "lazy" });
  const link = { href: moment(programme, time), "aria-label": `Watch ${label}` };
  return h("a.still", link, h("span.frame", picture, over));
}

function example(text, judge) {
  const [programme, time] = text.split("@").map(Number);
  const label = `the example at ${clock(time)}`;
  return h(
    "li",
    still(programme, time, label),
    judge && iconButton("close", `Remove ${label}`, () => judge(text)),
  );
}

function shot(row, judge) {
  const label = `${row.video} at ${clock(row.time)}`;
  const text = `${row.programme_id}@${row.time.toFixed(2)}`;
  const region = ({ left, top, right, bottom, weight }) =>
    h("span.region", {
      style: {
        "--x": left,
        "--y": top,
        "--width": right - left,
        "--height": bottom - top,
        "--weight": weight,
      },
    });
  return h(
    "li",
    still(row.programme_id, row.time, label, row.regions.map(region)),
    h(
      "div.judging",
      h("span.lines", h("span.file", row.video), h("span.time", clock(row.time))),
      iconButton("up", `More like ${label}`, () => judge(text, "like")),
      iconButton("down", `Less like ${label}`, () => judge(text, "unlike")),
    ),
  );
}
