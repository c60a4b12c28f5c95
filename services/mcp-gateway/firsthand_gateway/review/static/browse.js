// The views of memory: search, one memory, one episode, entities and a timeline.

import { actions, asking } from "./amend.js";
import { part } from "./api.js";
import { amendments, correctionCard, entityCard, episodeCard, memoryCard } from "./cards.js";
import { controls, html, link, nextPage, quiet, section } from "./dom.js";

const AS_OF = { name: "as_of", label: "True as of", placeholder: "today" };
const pair = (...children) => html("div", { class: "pair" }, children);

async function besideItsExcerpt(memory) {
  if (!memory.kind) return memoryCard(memory);
  const source = await part("episodes", { id: memory.source.episode }, ({ episodes }) =>
    episodeCard(episodes[0], memory.source.quote),
  );
  return pair(memoryCard(memory, amendments(memory)), source);
}

async function verdict(answer) {
  const found = answer.memory ? [answer.memory] : answer.leads;
  return [
    html(
      "section",
      { class: `card verdict ${answer.verdict}` },
      html("h2", {}, answer.verdict),
      html("p", {}, answer.action),
      html("ul", {}, answer.reasons.map((reason) => html("li", {}, reason))),
    ),
    await Promise.all(found.map(besideItsExcerpt)),
    section("What it replaced", answer.lineage.map((each) => memoryCard(each))),
    answer.entity && section("Entity", [entityCard(answer.entity)]),
  ];
}

export async function search(parameters) {
  const { query, as_of, page } = parameters;
  const fields = [
    { name: "query", label: "A problem, an error or a name", type: "search", wide: true },
    AS_OF,
    { name: "stakes", label: "Stakes", choices: ["change", "research"] },
  ];
  const latest = (answer) => [
    section(`Latest of ${answer.total}`, answer.memories.map((each) => memoryCard(each))),
    !answer.total && quiet("Nothing is remembered yet. Agents add to memory with `remember`."),
    nextPage("search", parameters, answer),
  ];
  return [
    html("h1", {}, "Search"),
    controls("search", parameters, fields, "Recall"),
    await (query
      ? part("recall", parameters, verdict)
      : part("list_memories", { as_of, page, limit: 20 }, latest)),
  ];
}

export const memory = (parameters) =>
  part("get_memory", parameters, (answer) => {
    const quotes = new Map(answer.sources.map((source) => [source.episode, source.quote]));
    const sources = answer.episodes.map((each) => episodeCard(each, quotes.get(each.id)));
    const path = link("path", { source: `memory:${answer.memory.id}` }, "Find a path from here");
    return [
      html("h1", {}, "Memory"),
      pair(
        html("div", {}, memoryCard(answer.memory, quiet(path), amendments(answer.memory))),
        html("div", {}, sources, nextPage("memory", parameters, answer)),
      ),
      section("Lineage and conflicts", answer.related.map((each) => memoryCard(each))),
      section("Corrections", answer.corrections.map(correctionCard)),
    ];
  });

export const episode = ({ id }) =>
  part("episodes", { id }, ({ episodes: [opened], memories }) => [
    html("h1", {}, "Episode"),
    quiet(`Summary (an index, not evidence): ${opened.summary}`),
    episodeCard(opened, "", actions(asking("Invalidate", { action: "invalidate", id }))),
    section("Learned from it", memories.map((each) => memoryCard(each))),
  ]);

export const entities = async (parameters) => [
  html("h1", {}, "Entities"),
  controls("entities", parameters, [{ name: "query", label: "Name or alias", wide: true }], "Find"),
  await part("list_entities", parameters, (answer) => [
    html("div", { class: "grid" }, answer.entities.map((each) => entityCard(each))),
    !answer.total && quiet("No entity matches."),
    nextPage("entities", parameters, answer),
  ]),
];

function entityAmendments({ id }) {
  const alias = [{ name: "alias", label: "Name", required: true }];
  const other = [{ name: "other", label: "The entity that is really this one", required: true }];
  return actions(
    asking("Add an alias", { action: "add_alias", id }, alias),
    asking("Remove an alias", { action: "remove_alias", id }, alias),
    asking("Merge", { action: "merge", id }, other),
    asking("Split off", { action: "split", id }, alias),
  );
}

export async function entity(parameters) {
  const fields = [
    { ...AS_OF, type: "date" },
    { name: "known_at", label: "As believed on", type: "date" },
  ];
  const form = controls("entity", parameters, fields, "Show");
  form.append(html("input", { type: "hidden", name: "entity", value: parameters.entity }));
  const timeline = async (answer) => {
    const facts = await Promise.all(answer.memories.map(besideItsExcerpt));
    return [
      html("ol", { class: "timeline" }, facts.map((fact) => html("li", {}, fact))),
      !answer.total && quiet("Nothing was known to be true of it then."),
      nextPage("entity", parameters, answer),
    ];
  };
  return [
    await part("get_entity", { entity: parameters.entity }, (found) => [
      html("h1", {}, found.name),
      entityCard(found, entityAmendments(found)),
    ]),
    html("h2", {}, "Timeline"),
    form,
    await part("list_memories", { ...parameters, history: !parameters.as_of, limit: 20 }, timeline),
  ];
}
