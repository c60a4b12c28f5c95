// How a memory, an episode, an entity and a correction look, wherever they appear.

import { action, actions, asking } from "./corrections.js";
import { day } from "./dates.js";
import { card, html, item, link, quiet, tag } from "./dom.js";

export const SCOPES = { global: "everyone", user: "only me", container: "this repository" };
const SOURCES = {
  manual: "remembered",
  transcript: "conversation",
  run: "run log",
  seed: "note",
  rule: "rule file",
  adr: "decision record",
};
const ADOPTED = ["rule", "adr"];

const hasEnded = (memory) => memory.valid_to && new Date(memory.valid_to) <= new Date();
const heading = (...children) => html("div", { class: "row quiet" }, children);

export function memoryCard(memory, ...more) {
  const state = memory.invalidated ? "past invalidated" : hasEnded(memory) ? "past" : "";
  const since = day(memory.valid_from);
  const span = memory.valid_to ? `${since} to ${day(memory.valid_to)}` : `since ${since}`;
  const about = ({ target }) => link("node", { name: target }, html("code", {}, target));
  return item(
    memory.id,
    state,
    heading(
      tag(memory.kind ?? "excerpt"),
      memory.scope && memory.scope !== "global" && tag(SCOPES[memory.scope]),
      ADOPTED.includes(memory.source?.kind) && tag(`from a ${SOURCES[memory.source.kind]}`),
      memory.tentative && tag("unconfirmed", "warning"),
      memory.conflicts.length > 0 && tag("in conflict", "warning"),
      memory.invalidated && tag("invalidated", "error"),
      [memory.source?.member && `by ${memory.source.member}`, span, memory.repository].filter(Boolean).join(" · "),
      link(memory.kind ? "memory" : "episode", { id: memory.id }, memory.id),
    ),
    html("p", { class: "statement" }, memory.text),
    memory.symptom && quiet(`Symptom: ${memory.symptom}`),
    memory.applies_to && quiet(`Applies to: ${memory.applies_to}`),
    memory.anchors.map((anchor) => quiet("About ", about(anchor))),
    memory.superseded_by &&
      quiet("Replaced by ", link("memory", { id: memory.superseded_by }, memory.superseded_by)),
    more,
  );
}

export function replacing(memory, label = "Replace") {
  const { id, text, subject, relation, object } = memory;
  const fields = [
    { name: "text", label: `What ${hasEnded(memory) ? "was true then" : "is true now"}`, lines: 4 },
    relation && { name: "object", label: `${subject} ${relation.replaceAll("_", " ")}` },
  ].map((each) => each && { ...each, required: each.name === "text" || Boolean(object) });
  const hint = hasEnded(memory) && "This memory has ended, so only its own period is corrected.";
  return asking(label, { action: "replace", id }, fields, { given: { text }, key: "e", hint });
}

// `gone` is the check of an anchor whose code is no longer there, if there is one.
function confirming({ id }, gone) {
  if (!gone) return action("Confirm", { action: "confirm", id }, "a");
  const target = { name: "other", label: "The code that it is about now", required: true };
  return asking("Confirm", { action: "confirm", id }, [target], {
    given: { other: gone.successors[0] },
    key: "a",
    hint: `${gone.message}.`,
  });
}

export function memoryActions(memory, gone) {
  const { id } = memory;
  if (memory.invalidated) return actions(action("Undo", { action: "undo", id }));
  const dates = [
    { name: "valid_from", label: "True from" },
    { name: "valid_to", label: "True until (a date, or open)" },
  ];
  return actions(
    confirming(memory, gone),
    replacing(memory),
    asking("Change dates", { action: "redate", id }, dates),
    asking("Invalidate", { action: "invalidate", id }, [], {
      key: "d",
      hint: "Use this when it was never true. If it was true once, replace it or change its dates.",
    }),
  );
}

function diff({ path, line, diff: text }) {
  const tones = { "+": "added", "-": "removed", "@": "quiet" };
  const lines = text.split("\n").map((each) => html("span", { class: tones[each[0]] }, `${each}\n`));
  return [
    path && quiet(html("code", {}, line ? `${path}:${line}` : path)),
    text
      ? html("pre", { class: "code", tabindex: 0 }, lines)
      : quiet("Git does not hold the code as it was when remembered, so there is no diff."),
  ];
}

export const staleCard = ({ memory, checks }, ...more) =>
  memoryCard(
    memory,
    checks.map((check) => [html("p", { class: "warning" }, `Stale: ${check.message}`), diff(check)]),
    more,
    memoryActions(memory, checks.find((check) => check.drift === "gone")),
  );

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
  const content = [
    heading(
      tag(`source: ${SOURCES[episode.kind] ?? episode.kind}`),
      episode.state === "invalidated" && tag("invalidated", "error"),
      episode.state === "outdated" && tag("since edited", "warning"),
      [episode.member && `by ${episode.member}`, day(episode.occurred_at), episode.repository].filter(Boolean).join(" · "),
      link("episode", { id: episode.id }, episode.id),
    ),
    html("pre", { tabindex: 0 }, excerpt),
    quiet(episode.ref),
    episode.cause && html("p", { class: "error" }, episode.cause),
    more,
  ];
  const state = episode.state === "invalidated" ? "past invalidated" : "";
  // Beside its memory it is only evidence, and the keys pass over it.
  return more.length ? item(episode.id, state, content) : html("article", { class: `card ${state}` }, content);
}

export const episodeActions = ({ id, state }) =>
  actions(
    state === "invalidated"
      ? action("Undo", { action: "undo", id })
      : asking("Invalidate", { action: "invalidate", id }, [], {
          key: "d",
          hint: "What was learned from this source alone is invalidated too.",
        }),
  );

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

export function correctionCard(correction) {
  const { id, target, before, after, undone_by } = correction;
  const texts = (label, all, tone) =>
    all.map((text) => html("p", { class: `text ${tone}` }, html("b", {}, `${label}: `), text));
  const view = { m_: "memory", e_: "episode" }[target.slice(0, 2)];
  return item(
    id,
    "",
    heading(
      tag(correction.action.replaceAll("_", " ")),
      undone_by && tag("undone", "warning"),
      `${day(correction.made_at)} · ${correction.user} on ${correction.machine}`,
      view && link(view, { id: target }, target),
    ),
    after.length ? texts("Before", before, "removed") : texts("Memory", before, ""),
    texts("After", after, "added"),
    before.length ? quiet(correction.summary) : html("p", {}, correction.summary),
    correction.reason && quiet(`Why: ${correction.reason}`),
    !undone_by && correction.action !== "undo" && actions(action("Undo", { action: "undo", id }, "u")),
  );
}
