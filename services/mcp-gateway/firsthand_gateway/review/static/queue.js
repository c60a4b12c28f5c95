// What waits for a person's judgement, and the log of what was decided.

import { part } from "./api.js";
import { correctionCard, entityCard, episodeCard, memoryCard, replacing, staleCard } from "./cards.js";
import { action, actions } from "./corrections.js";
import { mayWrite } from "./member.js";
import { besideItsSource } from "./details.js";
import { card, html, keyHelp, link, pages, pair, quiet, section } from "./dom.js";

const ON_PAGE = 20;

// Two rivals side by side, each with a button that makes it the winner.
function rivals({ first, second, reason }, draw, label, winning) {
  const side = (one, other) => {
    const both = { id: one.id, other: other.id };
    const buttons = [
      action(label, { action: winning, ...both }, "a"),
      action("Keep both", { action: "keep_both", ...both }),
    ];
    return draw(one, actions(buttons));
  };
  return [reason && quiet(reason.replaceAll("_", " ")), pair(side(first, second), side(second, first))];
}

const conflict = (each) => rivals(each, memoryCard, "This one is right", "settle");
const duplicate = (each) => rivals(each, entityCard, "Merge into this one", "merge");
const failed = (episode) =>
  episodeCard(episode, "", actions(action("Retry", { action: "retry", id: episode.id })));
const join = ({ other: { id, name }, reason }) =>
  card(
    html("p", {}, `Is ${name} the same project as this one? Joined, they share their memories.`),
    quiet(reason),
    actions(
      action("Join them", { action: "join", id }),
      action("Keep them apart", { action: "keep_both", id }),
    ),
  );

function proposal({ memory }) {
  const { id } = memory;
  const buttons = actions(
    action("Accept", { action: "confirm", id }, "a"),
    replacing(memory, "Edit"),
    action("Drop", { action: "invalidate", id }, "d"),
  );
  return besideItsSource(memory, memoryCard(memory, buttons));
}

const listed = (title, count, items) =>
  section(`${title} (${count})`, items.length ? items : [quiet("None.")]);

export const review = async (parameters) => [
  html("h1", {}, "Review"),
  mayWrite()
    ? keyHelp("a accept, e edit, d drop")
    : quiet("You are a reader on this team, so a writer or an admin must settle these."),
  await Promise.all([
    part("browse", { state: "proposed", oldest_first: true, limit: ON_PAGE }, async ({ entries, total }) => [
      listed("Proposed and adopted", total, await Promise.all(entries.map(proposal))),
      total > ON_PAGE && quiet("More follow as you go. ", link("memories", { state: "proposed" }, "See all")),
    ]),
    part("stale_memories", { with_diffs: true }, ({ memories, unchecked }) => [
      listed("Their code has changed", memories.length, memories.map((each) => staleCard(each))),
      unchecked && quiet(`Not checked on this machine: ${unchecked}.`),
    ]),
    part("review_queue", parameters, (queue) => [
      listed("Conflicts", queue.conflict_count, queue.conflicts.map(conflict)),
      listed("Names that may be one thing", queue.duplicate_count, queue.duplicates.map(duplicate)),
      section("Repositories that may be one project", queue.joins.map(join)),
      listed("Sources that the model failed on", queue.failed_count, queue.failed.map(failed)),
      pages("review", parameters, queue),
    ]),
  ]),
];

export const corrections = async (parameters) => [
  html("h1", {}, "Corrections"),
  await part("list_corrections", parameters, (answer) => [
    answer.corrections.map(correctionCard),
    !answer.total && quiet("Nothing has been corrected."),
    pages("corrections", parameters, answer),
  ]),
];
