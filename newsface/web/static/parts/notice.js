// What has just happened, for the eye and for screen readers.

import { fill, h, iconButton } from "./dom.js";

const notice = document.querySelector("#notice");
const BRIEF_MILLISECONDS = 4000;
let timer;

/** One that offers an action stays until it is closed. */
export function tell(message, action) {
  clearTimeout(timer);
  const close = () => fill(notice);
  fill(notice, h("div.toast", h("span", message), action, iconButton("close", "Dismiss", close)));
  if (!action) timer = setTimeout(close, BRIEF_MILLISECONDS);
}

export function complain(error) {
  tell(error.message);
  clearTimeout(timer);
  notice.firstChild.classList.add("failure");
}

export function announce(message) {
  document.querySelector("#announcer").textContent = message;
}
