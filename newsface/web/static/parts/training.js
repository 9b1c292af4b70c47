// Starting training or relabelling, and following it.

import { get, send } from "./api.js";
import { fill, h, section } from "./dom.js";

const POLL_MILLISECONDS = 400;

/** `finished` is called when a job that this page saw running has ended. */
export function training(finished = () => {}) {
  const bar = h("progress", { "aria-label": "Progress", hidden: true });
  const status = h("div.outcome", { role: "status" });
  const start = (kind, label) => {
    const onclick = async () => button.ariaDisabled || follow(await send("job", { kind }));
    const button = h("button", { onclick }, label);
    return button;
  };
  const buttons = [start("train", "Train and relabel"), start("label", "Relabel only")];

  const follow = async (job, watched = false) => {
    const running = job?.state === "running";
    for (const button of buttons) button.ariaDisabled = running ? "true" : null;
    bar.hidden = !running;
    if (running) {
      bar.value = job.share;
      const step = `${job.step || "Starting"}…`;
      if (status.textContent !== step) fill(status, step);
      setTimeout(async () => follow(await get("job"), true), POLL_MILLISECONDS);
    } else if (job) {
      const kind = job.state === "failed" ? "p.failure" : "p";
      fill(
        status,
        job.messages.map((message) => h(kind, message)),
      );
      if (watched) finished();
    }
  };
  get("job").then(follow);
  const about =
    "Training learns from your answers. Relabelling applies that to every programme, and keeps every correction.";
  const element = section(
    "Teach the model",
    h("p.muted", about),
    h("div.actions", buttons),
    bar,
    status,
  );
  element.className = "training";
  return element;
}
