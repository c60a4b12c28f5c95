// What waits for a person's judgement, and the log of what was decided.

import { action, actions } from "./amend.js";
import { part } from "./api.js";
import { amendments, correctionCard, entityCard, episodeCard, memoryCard } from "./cards.js";
import { html, nextPage, quiet, section } from "./dom.js";

// Two rivals side by side, each with a button that makes it the winner.
function rivals({ first, second, reason }, draw, label, winning) {
  const side = (one, other) => {
    const both = { id: one.id, other: other.id };
    const buttons = [
      action(label, { action: winning, ...both }),
      action("Keep both", { action: "keep_both", ...both }),
    ];
    return draw(one, actions(buttons));
  };
  const sides = html("div", { class: "pair" }, side(first, second), side(second, first));
  return [reason && quiet(reason), sides];
}

const conflict = (each) => rivals(each, memoryCard, "This one is right", "settle");
const duplicate = (each) => rivals(each, entityCard, "Merge into this one", "merge");
const failed = (episode) =>
  episodeCard(episode, "", actions(action("Retry", { action: "retry", id: episode.id })));
const stale = ({ memory, warnings }) =>
  memoryCard(
    memory,
    warnings.map((warning) => html("p", { class: "warning" }, warning)),
    amendments(memory),
  );

const listed = (title, count, items) =>
  section(`${title} (${count})`, items.length ? items : [quiet("None.")]);

export const review = async (parameters) => [
  html("h1", {}, "Review"),
  await Promise.all([
    part("review_queue", parameters, (queue) => [
      listed("Conflicts", queue.conflict_count, queue.conflicts.map(conflict)),
      listed("Likely duplicates", queue.duplicate_count, queue.duplicates.map(duplicate)),
      listed("Failed extractions", queue.failed_count, queue.failed.map(failed)),
      nextPage("review", parameters, queue),
    ]),
    part("stale_memories", {}, ({ memories, unchecked }) => [
      listed("Stale anchors", memories.length, memories.map(stale)),
      unchecked && quiet(`Not checked on this machine: ${unchecked}.`),
    ]),
  ]),
];

export const corrections = async (parameters) => [
  html("h1", {}, "Corrections"),
  await part("list_corrections", parameters, (answer) => [
    answer.corrections.map(correctionCard),
    !answer.total && quiet("Nothing has been corrected."),
    nextPage("corrections", parameters, answer),
  ]),
];
