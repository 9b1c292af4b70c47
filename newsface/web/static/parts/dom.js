// Building elements. Text is only ever appended as text, so nothing in an archive can be markup.

const SVG = "http://www.w3.org/2000/svg";

/** h("a.button", { href, onclick, style: { "--share": 0.5 } }, ...children) */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const options = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(options)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") restyle(element, value);
    else if (value === true && !name.startsWith("aria-")) element.setAttribute(name, "");
    else if (value != null && (value !== false || name.startsWith("aria-"))) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, ...rest);
}

/** Children that are false, null or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function restyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

export function heading(text) {
  document.title = `${text} · newsface`;
  return h("h1", text);
}

export function section(title, ...children) {
  return h("section", { "aria-label": title }, h("h2", title), children);
}

export function empty(title, ...children) {
  return h("div.empty", h("h2", title), children);
}

/** Parts of a line, with dots between those that are there. */
export function dotted(...parts) {
  return parts.filter(Boolean).flatMap((part, index) => (index ? [" · ", part] : [part]));
}

const ICONS = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6.5a8 8 0 0 1 0 11",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9.5l5 5M21 9.5l-5 5",
  boxes: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 11a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  full: "M4 10V4h6M4 4l6 6M20 14v6h-6M20 20l-6-6",
  link: "M10 14l4-4M11 7l1-1a4.2 4.2 0 0 1 6 6l-1 1M13 17l-1 1a4.2 4.2 0 0 1-6-6l1-1",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  person: "M8 9a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21a7.5 6 0 0 1 15 0",
  pictures: "M8 4h12v11H8zM4 8v11h12M8 13l4-4 5 6",
  up: "M7 11l4-7a2 2 0 0 1 2 2v4h5a2 2 0 0 1 2 2.5l-1.5 6A2 2 0 0 1 16.5 20H7zM7 11H4v9h3",
  down: "M7 13l4 7a2 2 0 0 0 2-2v-4h5a2 2 0 0 0 2-2.5l-1.5-6A2 2 0 0 0 16.5 4H7zM7 13H4V4h3",
};

export function icon(name) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.classList.add("icon");
  path.setAttribute("d", ICONS[name]);
  picture.append(path);
  return picture;
}

export function iconButton(name, label, onclick, options = {}) {
  const named = { type: "button", "aria-label": label, title: label, onclick };
  return h("button.quiet.square", { ...named, ...options }, icon(name));
}

/** Single keys for the whole page, except while typing or in a dialog. */
export function shortcuts(actions) {
  addEventListener("keydown", (event) => {
    const typing = event.target.closest("input:not([type=checkbox]), select, textarea, dialog");
    const pressing = event.key === " " && event.target.closest("button, summary, input");
    const action = actions[event.key.toLowerCase()];
    if (!action || typing || pressing || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

/** Make a long list one stop for Tab, with the arrow keys moving inside it. */
export function roving(list, selector, sideways = false) {
  const [back, on] = sideways ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  const items = () => [...list.querySelectorAll(selector)];
  const offer = (item) => {
    list.querySelector(`${selector}[tabindex="0"]`)?.setAttribute("tabindex", -1);
    item?.setAttribute("tabindex", 0);
  };
  items().forEach((item, index) => item.setAttribute("tabindex", index ? -1 : 0));
  list.addEventListener("focusin", ({ target }) => target.matches(selector) && offer(target));
  list.addEventListener("keydown", (event) => {
    const all = items();
    const at = all.indexOf(event.target);
    const to = { [back]: at - 1, [on]: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (at < 0 || to === undefined) return;
    event.preventDefault();
    all[to]?.focus();
  });
  return offer;
}
