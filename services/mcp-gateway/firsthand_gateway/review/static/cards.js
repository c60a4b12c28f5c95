// How a memory, an episode, an entity and a correction look, wherever they appear.

import { action, actions, asking } from "./amend.js";
import { card, day, html, link, quiet, tag } from "./dom.js";

const hasEnded = (memory) => memory.valid_to && new Date(memory.valid_to) <= new Date();

export function memoryCard(memory, ...more) {
  const state = memory.invalidated ? "past invalidated" : hasEnded(memory) ? "past" : "";
  const since = day(memory.valid_from);
  const span = memory.valid_to ? `${since} to ${day(memory.valid_to)}` : `since ${since}`;
  return html(
    "article",
    { class: `card ${state}` },
    html(
      "div",
      { class: "row quiet" },
      tag(memory.kind ?? "raw episode"),
      memory.scope !== "global" && memory.scope && tag(memory.scope),
      memory.tentative && tag("tentative", "warning"),
      memory.conflicts.length > 0 && tag("in conflict", "warning"),
      memory.invalidated && tag("invalidated", "error"),
      [span, memory.repository].filter(Boolean).join(" · "),
      link(memory.kind ? "memory" : "episode", { id: memory.id }, memory.id),
    ),
    html("p", { class: "statement" }, memory.text),
    memory.symptom && quiet(`Symptom: ${memory.symptom}`),
    memory.applies_to && quiet(`Applies to: ${memory.applies_to}`),
    memory.anchors.map((anchor) => quiet("About ", html("code", {}, anchor.target))),
    memory.superseded_by &&
      quiet("Replaced by ", link("memory", { id: memory.superseded_by }, memory.superseded_by)),
    more,
  );
}

export function amendments({ id, text }) {
  const dates = [
    { name: "valid_from", label: "True from" },
    { name: "valid_to", label: "True until (a date, or open)" },
  ];
  const statement = { name: "text", label: "What is true now", lines: 4, required: true };
  return actions(
    action("Confirm", { action: "confirm", id }),
    asking("Replace", { action: "replace", id }, [statement], { text }),
    asking("Change dates", { action: "redate", id }, dates),
    asking("Invalidate", { action: "invalidate", id }),
  );
}

export function episodeCard(episode, quote = "", ...more) {
  const at = quote ? episode.excerpt.indexOf(quote) : -1;
  const excerpt =
    at < 0
      ? episode.excerpt
      : [
          episode.excerpt.slice(0, at),
          html("mark", {}, quote),
          episode.excerpt.slice(at + quote.length),
        ];
  return card(
    html(
      "div",
      { class: "row quiet" },
      tag(`${episode.kind} source`),
      day(episode.occurred_at),
      link("episode", { id: episode.id }, episode.id),
    ),
    html("pre", { tabindex: 0 }, excerpt),
    quiet(episode.ref),
    episode.cause && html("p", { class: "error" }, episode.cause),
    more,
  );
}

export const entityCard = (entity, ...more) =>
  card(
    html(
      "div",
      { class: "row" },
      link("entity", { entity: entity.id }, entity.name),
      entity.type && tag(entity.type),
    ),
    entity.aliases.length > 0 && quiet(`Also: ${entity.aliases.join(", ")}`),
    entity.checkouts.map((path) => quiet("Checked out at ", html("code", {}, path))),
    more,
  );

export const correctionCard = (correction) =>
  card(
    html(
      "div",
      { class: "row quiet" },
      tag(correction.action),
      correction.undone_by && tag("undone", "warning"),
      `${day(correction.made_at)} · ${correction.user} on ${correction.machine}`,
      correction.target.startsWith("m_") &&
        link("memory", { id: correction.target }, correction.target),
    ),
    html("p", {}, correction.summary),
    correction.reason && quiet(`Why: ${correction.reason}`),
    !correction.undone_by &&
      correction.action !== "undo" &&
      actions(action("Undo", { action: "undo", id: correction.id })),
  );
