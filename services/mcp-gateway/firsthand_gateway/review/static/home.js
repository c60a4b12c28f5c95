// The first screen: what needs attention, and what memory has done lately.

import { part } from "./api.js";
import { correctionCard, episodeCard, memoryCard } from "./cards.js";
import { actions } from "./corrections.js";
import { card, controls, counted, html, link, quiet, section } from "./dom.js";
import { adding } from "./list.js";
import { QUERY } from "./search.js";
import { usage } from "./usage.js";

const LATEST = 5;
const FIRST_STEPS = {
  "Take in this repository's rule files, decision records and commit messages:": "firsthand adopt",
  "Connect an agent, so that it remembers as it works:": "firsthand setup claude",
  "Read your agents' past conversations:": "firsthand ingest",
};

const step = ([purpose, command]) =>
  card(
    html("p", {}, purpose),
    html(
      "div",
      { class: "row" },
      html("code", {}, command),
      html("button", { click: () => navigator.clipboard.writeText(command) }, "Copy"),
    ),
  );

const waiting = (count, noun, plural) =>
  count > 0 && card(link("review", {}, counted(count, noun, plural)));

async function attention() {
  const found = await Promise.all([
    part("browse", { state: "proposed", limit: 1 }, ({ total }) =>
      waiting(total, "memory to accept or drop", "memories to accept or drop"),
    ),
    part("stale_memories", {}, ({ memories }) =>
      waiting(memories.length, "memory whose code has changed", "memories whose code has changed"),
    ),
    part("review_queue", { limit: 1 }, (queue) => [
      waiting(queue.conflict_count, "conflict"),
      waiting(queue.duplicate_count, "pair of names that may be one thing", "pairs of names that may be one thing"),
      waiting(queue.joins.length, "repository that may be this one", "repositories that may be this one"),
      waiting(queue.failed_count, "source that the model failed on", "sources that the model failed on"),
    ]),
  ]);
  const cards = found.flat().filter(Boolean);
  return section("Needs your attention", [
    cards.length ? html("div", { class: "grid" }, cards) : quiet("Nothing does."),
  ]);
}

async function overview({ entries, total }) {
  if (!total) {
    const steps = Object.entries(FIRST_STEPS).map(step);
    return [html("p", {}, "Nothing is remembered yet."), steps, actions(adding())];
  }
  const latest = entries.map(({ memory, episode }) => (memory ? memoryCard(memory) : episodeCard(episode)));
  return [
    controls("search", {}, [QUERY], "Recall"),
    await attention(),
    usage(),
    section("Stored lately", [latest, html("p", {}, link("memories", {}, `See all ${total.toLocaleString()}`))]),
    await part("list_corrections", { limit: LATEST }, ({ corrections }) =>
      section("Corrected lately", corrections.map(correctionCard)),
    ),
  ];
}

export const home = async () => [html("h1", {}, "Home"), await part("browse", { limit: LATEST }, overview)];
