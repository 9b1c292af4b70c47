// Boxes that follow the faces. Their paths are fetched a window at a time.

import { get } from "./api.js";
import { h, restyle } from "./dom.js";
import { face } from "./names.js";

const WINDOW_SECONDS = 30;
const LOOK_AHEAD = 5;

/** `current()` gives the appearances to mark now, and `draw` makes an element for one. */
export function followFaces(player, current, draw) {
  const layer = h("div.boxes", { role: "group", "aria-label": "Faces on screen" });
  const windows = new Map();
  const drawn = new Map();

  const tracksAt = (time) => {
    const number = Math.floor(time / WINDOW_SECONDS);
    if (!windows.has(number)) {
      windows.set(number, null);
      const span = { start: number * WINDOW_SECONDS, end: (number + 1) * WINDOW_SECONDS };
      get(`programmes/${player.programme.id}/boxes`, span).then((tracks) => {
        windows.set(number, new Map(tracks.map(({ track, boxes }) => [track, boxes])));
        update();
      });
    }
    return windows.get(number);
  };

  const update = () => {
    const tracks = tracksAt(player.time);
    tracksAt(player.time + LOOK_AHEAD);
    const seen = current().filter(({ track }) => tracks?.get(track)?.length);
    for (const [appearance, element] of drawn) {
      if (seen.includes(appearance)) continue;
      if (element.contains(document.activeElement)) player.playButton.focus();
      element.remove();
      drawn.delete(appearance);
    }
    for (const appearance of seen) {
      if (!drawn.has(appearance)) {
        drawn.set(appearance, layer.appendChild(draw(appearance)));
        // With no picture to lie over, a box shows the stored thumbnail.
        drawn.get(appearance).prepend(face(appearance.id, "stand-in"));
      }
      const [x, y, width, height] = boxAt(tracks.get(appearance.track), player.time);
      const element = drawn.get(appearance);
      restyle(element, { "--x": x, "--y": y, "--width": width, "--height": height });
      element.classList.toggle("low", y + height > 0.88);
    }
  };

  player.stage.append(layer);
  player.addEventListener("time", update);
  update();
  return layer;
}

function boxAt(boxes, time) {
  const index = boxes.findIndex(([stamp]) => stamp > time);
  if (index <= 0) return boxes.at(index).slice(1);
  const [before, after] = [boxes[index - 1], boxes[index]];
  const share = (time - before[0]) / (after[0] - before[0]);
  return before.map((value, side) => value + share * (after[side] - value)).slice(1);
}
