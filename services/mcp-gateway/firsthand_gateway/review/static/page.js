// Draws the view that the address names, and keeps the reader's place in it.

import { node } from "./code.js";
import { entities, entity, episode, memory } from "./details.js";
import { html } from "./dom.js";
import { home } from "./home.js";
import { listenForKeys } from "./keys.js";
import { memories } from "./list.js";
import { identify } from "./member.js";
import { communities, community, path } from "./pictures.js";
import { corrections, review } from "./queue.js";
import { search } from "./search.js";

const VIEWS = {
  ...{ home, search, memories, review, entities, corrections, path, communities },
  ...{ memory, episode, entity, node, community },
};
const main = document.querySelector("main");
// How far each entry of the browser's history was scrolled, for Back.
const scrolled = new Map();
let latest, shown;

// Notes where the focus is, and gives a way to put it back after the view is drawn again.
function markFocus() {
  const items = () => [...main.querySelectorAll("[data-item]")];
  const { name } = document.activeElement;
  const item = document.activeElement.closest("[data-item]");
  const place = items().indexOf(item);
  return (isSameEntry) => {
    const control = [...main.querySelectorAll("form [name]")].find((each) => each.name === name);
    const same = items().find((each) => each.dataset.item === item?.dataset.item);
    const next = isSameEntry && item && (same ?? items()[place] ?? items().at(-1));
    (next || control || main).focus({ preventScroll: !next });
  };
}

async function draw() {
  const [named, query] = location.hash.slice("#/".length).split("?");
  const name = Object.hasOwn(VIEWS, named) ? named : "home";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${name}` ? "page" : null;
  }
  if (!history.state) history.replaceState(crypto.randomUUID(), "");
  main.ariaBusy = "true";
  const parameters = Object.fromEntries(new URLSearchParams(query));
  const drawing = (latest = identify().then(() => VIEWS[name](parameters)));
  const content = await drawing;
  if (drawing !== latest) return;
  const restoreFocus = markFocus();
  const isSameEntry = shown === history.state;
  scrolled.set(shown, main.scrollTop);
  shown = history.state;
  main.replaceChildren(html("div", {}, content));
  main.ariaBusy = "false";
  main.scrollTop = scrolled.get(shown) ?? 0;
  document.title = `${main.querySelector("h1")?.textContent ?? "Not found"} · Firsthand`;
  restoreFocus(isSameEntry);
}

async function startSearch() {
  if (!main.querySelector("[type=search]")) {
    history.pushState(null, "", "#/search");
    await draw();
  }
  main.querySelector("[type=search]")?.select();
}

addEventListener("hashchange", draw);
listenForKeys(startSearch);
draw();
