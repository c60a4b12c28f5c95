// One memory, one episode, and entities with their timelines.

import { call, part } from "./api.js";
import {
  correctionCard,
  entityCard,
  episodeActions,
  episodeCard,
  memoryActions,
  memoryCard,
  staleCard,
} from "./cards.js";
import { actions, asking } from "./corrections.js";
import { AS_OF, withWholeDays } from "./dates.js";
import { controls, html, link, pages, pair, quiet, section } from "./dom.js";

// With the diff of its code, if that has changed.
async function checkedCard(memory, ...more) {
  const request = { id: memory.id, with_diffs: true };
  const found = memory.anchors.length > 0 && !memory.invalidated && !memory.valid_to;
  const stale = found && (await call("stale_memories", request).catch(() => null))?.memories[0];
  return stale ? staleCard(stale, more) : memoryCard(memory, more, memoryActions(memory));
}

export async function besideItsSource(memory, card) {
  if (!memory.kind) return memoryCard(memory);
  const source = part("episodes", { id: memory.source.episode }, ({ episodes }) =>
    episodeCard(episodes[0], memory.source.quote),
  );
  return pair(await Promise.all([card ?? checkedCard(memory), source]));
}

const correctionsOf = (target) =>
  part("list_corrections", { target }, ({ corrections }) =>
    section("Corrections", corrections.map(correctionCard)),
  );

export const memory = (parameters) =>
  part("get_memory", parameters, async (answer) => {
    const { id } = answer.memory;
    const quotes = new Map(answer.sources.map((source) => [source.episode, source.quote]));
    const sources = answer.episodes.map((each) => episodeCard(each, quotes.get(each.id)));
    const path = link("path", { source: `memory:${id}` }, "Find a path from here");
    return [
      html("h1", {}, `Memory ${id}`),
      pair(
        html("div", {}, await checkedCard(answer.memory, quiet(path))),
        html("div", {}, sources, pages("memory", parameters, answer)),
      ),
      section("Earlier, later and conflicting", answer.related.map((each) => memoryCard(each))),
      await correctionsOf(id),
    ];
  });

export const episode = ({ id }) =>
  part("episodes", { id }, async ({ episodes: [opened], memories }) => [
    html("h1", {}, `Episode ${opened.id}`),
    quiet(`Summary, which is used only to find it: ${opened.summary}`),
    episodeCard(opened, "", episodeActions(opened)),
    section("Learned from it", memories.map((each) => memoryCard(each))),
    await correctionsOf(id),
  ]);

export const entities = async (parameters) => [
  html("h1", {}, "Entities"),
  controls("entities", parameters, [{ name: "query", label: "Name or alias", wide: true }], "Find"),
  await part("list_entities", parameters, (answer) => [
    html("div", { class: "grid" }, answer.entities.map((each) => entityCard(each))),
    !answer.total && quiet("No entity matches."),
    pages("entities", parameters, answer),
  ]),
];

function entityActions({ id }) {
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
    AS_OF,
    { name: "known_at", label: "As believed on", type: "date" },
    { name: "entity", type: "hidden" },
  ];
  const request = { ...withWholeDays(parameters), history: !parameters.as_of, limit: 20 };
  const timeline = async (answer) => {
    const facts = await Promise.all(answer.memories.map((each) => besideItsSource(each)));
    return [
      html("ol", { class: "timeline" }, facts.map((fact) => html("li", {}, fact))),
      !answer.total && quiet("Nothing was known to be true of it then."),
      pages("entity", parameters, answer),
    ];
  };
  return [
    await part("get_entity", { entity: parameters.entity }, (found) => [
      html("h1", {}, found.name),
      entityCard(found, entityActions(found)),
    ]),
    html("h2", {}, "Timeline"),
    controls("entity", parameters, fields, "Show"),
    await part("list_memories", request, timeline),
  ];
}
