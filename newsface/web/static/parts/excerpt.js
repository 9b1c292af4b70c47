// One stretch of a programme, played with one face marked.

import { get } from "./api.js";
import { followFaces } from "./boxes.js";
import { h } from "./dom.js";
import { Player } from "./player.js";

/** `row` is an appearance or a soundbite, as the search gives it. */
export async function excerpt(row) {
  const heading = await get(`programmes/${row.programme}/excerpt`, {
    part: row.appearances ?? row.id,
  });
  const player = new Player(heading);
  const current = () =>
    heading.appearances.filter(({ start, end }) => start <= player.time && player.time < end);
  const replay = () => {
    player.seek(row.start + 0.02);
    player.play(row.end - 0.08);
  };
  player.seek(row.start + 0.02);
  followFaces(player, current, () => h(`div.box.${row.name ? "named" : "doubtful"}`));
  await player.load();
  return { player, replay };
}
