// Making corrections, each with its undo close at hand.

import { send } from "./api.js";
import { h } from "./dom.js";
import { ask, nameField } from "./forms.js";
import { tell } from "./notice.js";

export function correct(kind, target, ...values) {
  return send("corrections", { kind, target, values });
}

export function undo(correction) {
  return send(`corrections/${correction.id}/undo`);
}

export async function takeBack(correction, refresh) {
  await undo(correction);
  await refresh();
  tell(`Undone: ${correction.summary}.`);
}

/** Once a correction is made, unless it was cancelled: show its effect and offer to undo it. */
export async function settle(making, refresh) {
  const made = await making;
  if (!made) return;
  await refresh();
  const onclick = () => takeBack(made, refresh);
  tell(`${made.summary}.`, h("button", { onclick }, "Undo"));
}

export function askForName(appearance, likely) {
  const name = nameField("Name, without titles", "name", "", { likely, required: true });
  return ask("Who is this?", name, "Save the name", (form) => {
    // The server would take a bare number for a person's id.
    if (!/\p{L}/u.test(form.get("name"))) throw new Error("A name needs some letters.");
    return correct("rename", appearance, form.get("name"));
  });
}
