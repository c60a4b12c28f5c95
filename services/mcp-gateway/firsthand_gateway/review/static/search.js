// Asks memory a question, as an agent would, and explains the verdict.

import { part } from "./api.js";
import { entityCard, memoryCard } from "./cards.js";
import { actions, localAction } from "./corrections.js";
import { AS_OF, withWholeDays } from "./dates.js";
import { besideItsSource } from "./details.js";
import { controls, html, quiet, section } from "./dom.js";

const MEANINGS = {
  STRONG: "An agent is told that this answers the question, and to act on it.",
  WEAK: "An agent is told that these may help, and to check them first.",
  MISS: "An agent is told that nothing relevant is remembered.",
};
const PURPOSES = { change: "Change code", research: "Only find out" };
// The gate's reasons are written for agents.
const PLAIN = [
  [/^dense rank 1$/, "It is the closest in meaning."],
  [/^dense rank (\d+)$/, "It is number $1 by meaning."],
  [/^BM25 rank 1$/, "It matches the words best."],
  [/^BM25 rank (\d+)$/, "It is number $1 by its words."],
  [/^m_\w{12} (stale|may be stale|unchecked):/, "Its code is $1:"],
  [/is may be/, "may be"],
  [/: `context` lists them/, "."],
  [/`?gate\.(\w+)`?/, "the setting “$1”, under [gate] in config.toml,"],
];
const plain = (reason) => PLAIN.reduce((text, change) => text.replace(...change), reason);

async function verdict(answer, query) {
  const mark = (label) => localAction(label, { action: label.toLowerCase(), id: "last", text: query });
  const found = answer.memory ? [answer.memory, ...(answer.agreeing ?? [])] : answer.leads;
  return [
    html(
      "section",
      { class: `card verdict ${answer.verdict}` },
      html("h2", {}, answer.verdict),
      html("p", {}, MEANINGS[answer.verdict]),
      html("ul", {}, answer.reasons.map((reason) => html("li", {}, plain(reason)))),
      actions(mark("Helpful"), mark("Wrong")),
    ),
    await Promise.all(found.map((each) => besideItsSource(each))),
    section("What it replaced", answer.lineage.map((each) => memoryCard(each))),
    answer.entity && section("Entity", [entityCard(answer.entity)]),
  ];
}

export const QUERY = { name: "query", label: "A problem, an error or a name", type: "search", wide: true };

export const search = async (parameters) => [
  html("h1", {}, "Search"),
  controls("search", parameters, [QUERY, AS_OF, { name: "stakes", label: "In order to", choices: PURPOSES }], "Recall"),
  parameters.query
    ? await part("recall", withWholeDays(parameters), (answer) => verdict(answer, parameters.query))
    : quiet("Ask as an agent would, and see what it would be told."),
];
