// All memories and episodes, narrowed by the filters in the address.

import { call, part } from "./api.js";
import { SCOPES, episodeActions, episodeCard, memoryActions, memoryCard, staleCard } from "./cards.js";
import { action, actions, announce, dialogButton } from "./corrections.js";
import { mayWrite } from "./member.js";
import { controls, counted, html, keyHelp, pages, quiet } from "./dom.js";

const ON_PAGE = 20;
const KINDS = ["fact", "decision", "constraint", "fix", "procedure", "preference"];
const STATES = {
  "": "any",
  current: "current",
  replaced: "replaced or ended",
  invalidated: "invalidated",
  tentative: "tentative",
  proposed: "waiting for review",
  stale: "stale: its code changed",
};
const ORDERS = {
  "": "stored, newest first",
  stored: "stored, oldest first",
  "held-": "true since, newest first",
  held: "true since, oldest first",
};

const anyOf = (names) => ({ "": "any", ...Object.fromEntries(names.map((each) => [each, each])) });

export const adding = () =>
  dialogButton(
    "Add a memory",
    [
      { name: "text", label: "What to remember", lines: 4, required: true },
      { name: "kind", label: "Kind", choices: Object.fromEntries(KINDS.map((k) => [k, k])) },
      { name: "scope", label: "Who may read it", choices: SCOPES },
      { name: "about", label: "The code that it is about, if any", placeholder: "shop.prices.total" },
      { name: "valid_from", label: "True since, if not now", type: "date" },
    ],
    async (request) => {
      const { id, notes } = await call("remember", request);
      const undo = id && action("Undo", { action: "invalidate", id }, "u");
      announce([id && "Remembered.", ...notes].filter(Boolean).join(" "), undo);
    },
  );

function onSelected(name) {
  const boxes = [...document.querySelectorAll("[data-item] :checked")];
  const ids = boxes.map((box) => box.value).filter((id) => name !== "confirm" || id[0] === "m");
  if (!ids.length) throw new Error("Select some memories first.");
  return ids.map((id) => ({ action: name, id }));
}

function selectAll({ target }) {
  for (const box of document.querySelectorAll("[data-item] [type=checkbox]")) {
    box.checked = target.checked;
  }
}

const checkbox = (label, attributes) =>
  html("label", { class: "choice" }, html("input", { type: "checkbox", ...attributes }), label);

function entry({ memory, episode, author }, stale) {
  const { id } = memory ?? episode;
  const select = mayWrite() && checkbox("Select", { value: id, "aria-keyshortcuts": "x" });
  const footer = html("div", { class: "row quiet" }, select, memory && !memory.source?.member && author && `by ${author}`);
  if (episode) return episodeCard(episode, "", footer, episodeActions(episode));
  const drifted = stale.find((each) => each.memory.id === id);
  return drifted ? staleCard(drifted, footer) : memoryCard(memory, footer, memoryActions(memory));
}

function listed(parameters, stale = []) {
  const { order = "", state, ...filters } = parameters;
  // An empty list of ids would not narrow the answer at all.
  const narrowed = state === "stale" ? { ids: ["", ...stale.map((each) => each.memory.id)] } : { state };
  const sorted = { by_valid_time: order.startsWith("held"), oldest_first: /[a-z]$/.test(order) };

  function draw(answer) {
    const fields = [
      { name: "query", label: "Words", type: "search", wide: true },
      { name: "kind", label: "Kind", choices: { ...anyOf(KINDS), episode: "episode (a source)" } },
      { name: "state", label: "State", choices: STATES },
      { name: "repository", label: "Repository", choices: anyOf(answer.repositories) },
      { name: "author", label: "Author", choices: anyOf(answer.authors) },
      { name: "written_to", label: "Readable by", choices: { "": "any", ...SCOPES } },
      { name: "order", label: "Sorted by", choices: ORDERS },
    ];
    const isEmpty = !answer.authors.length && !answer.repositories.length;
    const several = [
      checkbox("Select all", { change: selectAll }),
      action("Confirm selected", () => onSelected("confirm")),
      action("Invalidate selected", () => onSelected("invalidate")),
    ];
    return [
      controls("memories", parameters, fields, "Filter"),
      mayWrite() && actions(adding(), answer.total > 0 && several),
      answer.total
        ? [quiet(counted(answer.total, "result")), mayWrite() && keyHelp("x select, a confirm, e replace, d invalidate")]
        : quiet(isEmpty ? "Nothing is remembered yet." : "Nothing matches these filters."),
      answer.entries.map((each) => entry(each, stale)),
      pages("memories", parameters, answer),
    ];
  }
  return part("browse", { ...filters, ...narrowed, ...sorted, limit: ON_PAGE }, draw);
}

export const memories = async (parameters) => [
  html("h1", {}, "Memories"),
  await (parameters.state === "stale"
    ? part("stale_memories", { with_diffs: true }, (found) => listed(parameters, found.memories))
    : listed(parameters)),
];
