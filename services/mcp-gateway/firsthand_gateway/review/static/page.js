// Draws the view that the address names.

import { entities, entity, episode, memory, search } from "./browse.js";
import { html } from "./dom.js";
import { communities, path } from "./pictures.js";
import { corrections, review } from "./queue.js";

const VIEWS = { search, memory, episode, entities, entity, review, corrections, path, communities };
const main = document.querySelector("main");
let latest;

async function draw() {
  const [named, query] = location.hash.slice("#/".length).split("?");
  const name = Object.hasOwn(VIEWS, named) ? named : "search";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${name}` ? "page" : null;
  }
  main.ariaBusy = "true";
  const drawing = (latest = VIEWS[name](Object.fromEntries(new URLSearchParams(query))));
  const content = await drawing;
  if (drawing !== latest) return;
  const typingIn = document.activeElement.name;
  main.replaceChildren(html("div", {}, content));
  main.ariaBusy = "false";
  const control = [...main.querySelectorAll("[name]")].find((each) => each.name === typingIn);
  (control ?? main).focus({ preventScroll: true });
}

addEventListener("hashchange", draw);
addEventListener("keydown", async (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  if (!main.querySelector("[type=search]")) {
    history.pushState(null, "", "#/search");
    await draw();
  }
  main.querySelector("[type=search]")?.select();
});
draw();
