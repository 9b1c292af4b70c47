// A programme's picture and its clock. With no recording, the clock still runs on its own.

import { alike, get, send } from "./api.js";
import { fill, h, icon, iconButton, restyle } from "./dom.js";
import { ask, field } from "./forms.js";
import { clock } from "./format.js";
import { feed } from "./pieces.js";

const SPEEDS = [1, 1.5, 2, 0.5];

/** Sends "time" whenever the moment shown changes, and "settled" on a pause or a jump. */
export class Player extends EventTarget {
  #video = h("video", { playsinline: true, preload: "auto", onclick: () => this.toggle() });
  #waiting = h("p.waiting", { role: "status" });
  #stopping = new AbortController();
  #time = 0;
  #until = Infinity;
  #playable = false;

  /** `programme` needs its id, duration, aspect, path and cues. */
  constructor(programme) {
    super();
    this.programme = programme;
    this.stage = h("div.stage", this.#video, this.#waiting);
    this.screen = h("div.screen", this.stage);
    restyle(this.screen, { "--aspect": programme.aspect ?? 16 / 9 });
    this.playButton = iconButton("play", "Play", () => this.toggle());
    const listen = (name, act) => this.#video.addEventListener(name, act);
    for (const name of ["play", "pause"]) listen(name, () => this.#changed());
    listen("timeupdate", () => this.#tick());
    listen("loadedmetadata", () => (this.#video.currentTime = this.#time));
  }

  get time() {
    return this.#time;
  }

  get playing() {
    return !this.#video.paused;
  }

  async load() {
    const playback = await get(`programmes/${this.programme.id}/playback`);
    if (this.#stopping.signal.aborted) return;
    this.#playable = playback !== null;
    this.playButton.disabled = !playback;
    this.screen.classList.toggle("dark", !playback || !this.programme.cues.includes("picture"));
    fill(this.#waiting);
    if (!playback) return this.#explainAbsence();
    const report = (text) => fill(this.#waiting, text);
    const convert = () =>
      feed(this.#video, this, playback, report, this.#stopping.signal).catch(
        (error) => error.name === "AbortError" || report(error.message),
      );
    if (playback.native) {
      this.#video.addEventListener("error", convert, { once: true, signal: this.#stopping.signal });
      this.#video.src = `/api/programmes/${this.programme.id}/media`;
    } else convert();
  }

  seek(time) {
    this.#time = Math.max(0, Math.min(time, this.programme.duration - 0.05));
    this.#until = Infinity;
    if (this.#video.readyState) this.#video.currentTime = this.#time;
    this.#emit("time");
    this.#emit("settled");
  }

  /** A browser may refuse to start unasked; the button is there for that. */
  play(until = Infinity) {
    this.#until = until;
    if (this.#playable) this.#video.play().catch(() => {});
  }

  pause() {
    this.#video.pause();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  close() {
    this.#stopping.abort();
    this.#video.removeAttribute("src");
    this.#video.load();
  }

  controls(...extra) {
    const video = this.#video;
    const now = h("span", clock(this.#time));
    this.addEventListener("time", () => (now.textContent = clock(this.#time)));
    const mute = iconButton(
      "sound",
      "Mute",
      () => {
        video.muted = mute.ariaPressed = !video.muted;
        fill(mute, icon(video.muted ? "muted" : "sound"));
      },
      { "aria-pressed": false },
    );
    const faster = () => {
      video.playbackRate = SPEEDS[(SPEEDS.indexOf(video.playbackRate) + 1) % SPEEDS.length];
      fill(speed, h("span.unseen", "Speed "), `${video.playbackRate}×`);
    };
    const speed = h("button.quiet.figure", { onclick: faster }, h("span.unseen", "Speed "), "1×");
    const total = h("span.muted", ` / ${clock(this.programme.duration)}`);
    const full = iconButton("full", "Full screen", () => this.screen.requestFullscreen());
    return h(
      "div.controls",
      { role: "group", "aria-label": "Player" },
      this.playButton,
      h("span.figure.clock", now, total),
      extra,
      speed,
      mute,
      document.fullscreenEnabled && full,
    );
  }

  #emit(name) {
    this.dispatchEvent(new Event(name));
  }

  #tick() {
    if (!this.#video.readyState || this.#video.seeking || this.#stopping.signal.aborted) return;
    // A paused video may report a hair less than it was told, which is the shot before.
    if (!this.playing && Math.abs(this.#video.currentTime - this.#time) < 0.02) return;
    this.#time = this.#video.currentTime;
    if (this.#time >= this.#until) this.pause();
    this.#emit("time");
  }

  #changed() {
    const [name, label] = this.playing ? ["pause", "Pause"] : ["play", "Play"];
    fill(this.playButton, icon(name));
    this.playButton.ariaLabel = this.playButton.title = label;
    const follow = () => {
      this.#tick();
      if (this.playing) requestAnimationFrame(follow);
    };
    follow();
    if (!this.playing) this.#emit("settled");
  }

  #explainAbsence() {
    const { id, path, cues } = this.programme;
    if (!cues.includes("picture") && !cues.includes("sound")) {
      return fill(this.#waiting, "This programme has captions only.");
    }
    const point = async () => {
      const place = field("Its path, on the computer that runs newsface", "path", path, {
        required: true,
      });
      const save = (form) =>
        send(`programmes/${id}/path`, { path: form.get("path") }, "PUT").then(() => true);
      if (await ask("Where is the recording now?", place, "Use this file", save)) await this.load();
    };
    const button = h("button", { onclick: point }, "Point to its new place");
    return fill(
      this.#waiting,
      h("span", "The recording is no longer at ", h("code", path)),
      button,
    );
  }
}

export function moreLikeThis(player) {
  const { id, cues } = player.programme;
  const onclick = () => location.assign(alike(id, player.time));
  const words = h("span.wordy", "More like this");
  return cues.includes("picture") && h("button.quiet", { onclick }, icon("pictures"), words);
}
