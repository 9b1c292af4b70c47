// Every page of an archive that has nothing in it yet.

import { get } from "../parts/api.js";
import { fill, h, heading } from "../parts/dom.js";

const POLL_MILLISECONDS = 3000;

export function show(main, { archive }) {
  const quoted = /^[\w./:\\-]+$/.test(archive.path) ? archive.path : `"${archive.path}"`;
  const step = (words, ...commands) =>
    h("li", h("p", words), h("pre", { tabindex: 0 }, h("code", commands.join("\n"))));
  fill(
    main,
    heading("Nothing here yet"),
    h(
      "p.lead",
      "newsface names the people in TV news from the programme’s own words and banners. Give it a recording, and this page fills by itself.",
    ),
    h(
      "ul.steps",
      step(
        "Add a recording with its captions:",
        `newsface ingest evening.mp4 evening.srt --db ${quoted}`,
      ),
      step("Or a whole folder:", `newsface ingest recordings/ --db ${quoted}`),
      step(
        "Or look round a short sample first:",
        "newsface demo --keep sample.db",
        "newsface serve --db sample.db",
      ),
    ),
  );
  setInterval(
    async () => (await get("archive")).programmes && location.reload(),
    POLL_MILLISECONDS,
  );
}
