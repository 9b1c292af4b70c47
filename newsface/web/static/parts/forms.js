// Fields, dialogs and long lists.

import { address, get } from "./api.js";
import { fill, h, iconButton } from "./dom.js";

const TYPING_MILLISECONDS = 150;
let fields = 0;

export function field(label, name, value, options = {}) {
  const input = h("input", { name, value, autocomplete: "off", spellcheck: "false", ...options });
  return h("label.field", h("span", label), input);
}

/** `choices` are pairs of a value and its words. */
export function choice(label, name, value, choices) {
  const option = ([key, words]) => h("option", { value: key, selected: key === value }, words);
  return h("label.field", h("span", label), h("select", { name }, choices.map(option)));
}

export function tick(label, name, checked, value = "true") {
  return h("label.tick", h("input", { type: "checkbox", name, value, checked: !!checked }), label);
}

/** Offers the archive's people as one types, after any names that are likelier here. */
export function nameField(label, name, value, { likely = [], ...options } = {}) {
  const list = h("datalist", { id: `names-${++fields}` });
  const offer = (names) =>
    fill(
      list,
      [...new Set(names)].map((each) => h("option", { value: each })),
    );
  let timer;
  const oninput = ({ target }) => {
    clearTimeout(timer);
    if (target.value.trim().length < 3) return;
    timer = setTimeout(async () => {
      const { items } = await get("people", { name: target.value, limit: 8 });
      offer([...likely, ...items.map((person) => person.name)]);
    }, TYPING_MILLISECONDS);
  };
  offer(likely);
  return h(
    "div.named-field",
    field(label, name, value, { list: list.id, oninput, ...options }),
    list,
  );
}

export function programmeFields(archive, query) {
  const any = (label, name, values) =>
    (values.length > 0 || query[name]) &&
    choice(label, name, query[name], [
      ["", "Any"],
      ...[...new Set([...values, query[name] || values[0]])].map((value) => [value, value]),
    ]);
  return [
    any("Channel", "channel", archive.channels),
    any("Show", "show", archive.shows),
    field("From", "since", query.since, { placeholder: "1998-06" }),
    field("To", "until", query.until, { placeholder: "2004-12-31" }),
  ];
}

/** It goes to an address that holds only the fields that were filled. */
export function filterForm(label, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    location.assign(address(location.pathname, Object.fromEntries(new FormData(event.target))));
  };
  return h("form.filters", { role: "search", "aria-label": label, onsubmit }, children);
}

/** Stays open, with the reason, if `act` throws. Gives what `act` gave, or null if cancelled. */
export function ask(title, children, verb, act) {
  const failure = h("p.failure", { role: "alert" });
  const button = h("button.primary", verb);
  let outcome = null;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    try {
      outcome = await act(new FormData(event.target));
      dialog.close();
    } catch (error) {
      failure.textContent = error.message;
    }
    button.ariaDisabled = null;
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h("form", { onsubmit }, children, failure, h("div.actions", button, cancel));
  const dialog = openDialog(title, form);
  form.querySelector("input")?.select();
  (form.querySelector("input") ?? button).focus();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(outcome)));
}

export function openDialog(title, ...children) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "header",
      h("h2", title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** `fetchPage(cursor)` gives `{ items, next }`, and `first` is its first answer. */
export function growing(list, first, fetchPage, draw) {
  let next = first.next;
  let busy = false;
  const onclick = async () => {
    if (busy) return;
    busy = true;
    const page = await fetchPage(next).finally(() => (busy = false));
    const added = page.items.map(draw);
    list.append(...added);
    next = page.next;
    more.hidden = next == null;
    added[0]?.querySelector("a")?.focus({ preventScroll: true });
  };
  const more = h("button.more", { onclick, hidden: next == null }, "Show more");
  return [fill(list, first.items.map(draw)), more];
}

/** For listings that are paged by offset. */
export function pagesOf(path, parameters) {
  return async (offset = 0) => {
    const page = await get(path, { ...parameters, offset });
    const next = offset + page.items.length;
    return { ...page, next: page.items.length && next < page.total ? next : null };
  };
}
