// Each address is a page of its own: this picks its module, and shows what goes wrong.

import { get } from "./parts/api.js";
import { h, heading } from "./parts/dom.js";
import { complain } from "./parts/notice.js";

const [, section, id] = location.pathname.split("/");
const main = document.querySelector("main");
const name = section === "people" && id ? "person" : section || "programmes";
const tab = { watch: "", similar: "search" }[section] ?? section;

document.querySelector(`nav a[href="/${tab}"]`)?.setAttribute("aria-current", "page");
addEventListener("unhandledrejection", ({ reason }) => complain(reason));

try {
  const [archive, page] = await Promise.all([get("archive"), import(`./pages/${name}.js`)]);
  const { show } = archive.programmes ? page : await import("./pages/welcome.js");
  main.className = `page-${archive.programmes ? name : "welcome"}`;
  await show(main, {
    archive,
    id,
    query: Object.fromEntries(new URLSearchParams(location.search)),
  });
} catch (error) {
  main.className = "";
  main.replaceChildren(
    h(
      "div.empty",
      { role: "alert" },
      heading("This page cannot be shown"),
      h("p", error.message),
      h("a.button", { href: "/" }, "Go to the programmes"),
    ),
  );
} finally {
  main.removeAttribute("aria-busy");
}
