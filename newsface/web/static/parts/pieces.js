// Play a recording that the server converts, a few seconds at a time, from wherever one is.

import { get, request } from "./api.js";
import { clock, percent } from "./format.js";

const PIECES_AHEAD = 4;
const SECONDS_KEPT = 90; // either side of the playhead
const POLL_MILLISECONDS = 500;

const once = (target, name) =>
  new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

/** `report` is told what the viewer is waiting for, or null. It runs until `signal` aborts. */
export async function feed(video, player, playback, report, signal) {
  const programme = player.programme.id;
  const Source = window.MediaSource ?? window.ManagedMediaSource;
  if (!Source?.isTypeSupported(playback.piece_type)) {
    throw new Error("This browser cannot play H.264 video. Try another.");
  }
  const source = new Source();
  video.disableRemotePlayback = true; // iOS opens a managed source only then
  video.src = URL.createObjectURL(source);
  await once(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  source.duration = playback.pieces * playback.piece_seconds;
  const buffer = source.addSourceBuffer(playback.piece_type);
  const held = new Set();
  let wake = () => {};
  for (const name of ["timeupdate", "seeking", "waiting"]) {
    video.addEventListener(name, () => wake(), { signal });
  }

  while (!signal.aborted) {
    // The video's own clock stands at zero until its first piece has come.
    const here = Math.min(Math.floor(player.time / playback.piece_seconds), playback.pieces - 1);
    const ahead = Array.from({ length: PIECES_AHEAD }, (_, step) => here + step);
    const wanted = ahead.find((number) => number < playback.pieces && !held.has(number));
    if (wanted === undefined) {
      if (held.has(playback.pieces - 1) && source.readyState === "open") source.endOfStream();
      await new Promise((resolve) => (wake = resolve));
      continue;
    }
    const start = wanted * playback.piece_seconds;
    const data = await converted(programme, wanted, start, wanted === here && report, signal);
    if (signal.aborted) return;
    if (
      [...held].some((number) => Math.abs(number - here) * playback.piece_seconds > SECONDS_KEPT)
    ) {
      await letGo(buffer, held, here, playback);
    }
    buffer.timestampOffset = start;
    buffer.appendBuffer(data);
    await once(buffer, "updateend");
    held.add(wanted);
    report(null);
  }
}

async function converted(programme, number, start, report, signal) {
  let done = !report;
  const poll = async () => {
    const { reachable } = (await get(`programmes/${programme}/playback`)) ?? {};
    const far = reachable != null && reachable < start - 5;
    if (!done && far)
      report(`Finding ${clock(start)} in the stream: ${percent(reachable / start)}`);
  };
  if (report) report(`Converting from ${clock(start)} for this browser…`);
  const timer = report && setInterval(poll, POLL_MILLISECONDS);
  try {
    return await (
      await request(`/api/programmes/${programme}/pieces/${number}`, { signal })
    ).arrayBuffer();
  } finally {
    done = true;
    clearInterval(timer);
  }
}

/** Browsers hold only so much, and would otherwise drop pieces without saying which. */
async function letGo(buffer, held, here, playback) {
  const near = Math.floor(SECONDS_KEPT / playback.piece_seconds / 2);
  for (const [first, last] of [
    [0, here - near],
    [here + near, playback.pieces + near],
  ]) {
    if (last <= first) continue;
    buffer.remove(first * playback.piece_seconds, last * playback.piece_seconds - 0.01);
    await once(buffer, "updateend");
    for (const number of held) if (number >= first && number < last) held.delete(number);
  }
}
