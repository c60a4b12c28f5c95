// Pictures of a path, and of a repository's communities. Every node in them opens.

import { call, part } from "./api.js";
import { inRepository, nodeLink } from "./code.js";
import { AS_OF, withWholeDays } from "./dates.js";
import { card, controls, counted, html, link, pages, quiet, section, svg, tag } from "./dom.js";

const RESOLVED = 0.8;
const REMEMBERED = ["memory", "link"];
const COMMUNITIES_SHOWN = 12;
// More lines than this hide the structure that they should show.
const LINKS_SHOWN = 16;

const styleOf = ({ domain, confidence }) =>
  `edge ${REMEMBERED.includes(domain) ? "remembered" : ""} ${confidence < RESOLVED ? "guess" : ""}`;

function legend() {
  const kinds = { Parsed: "", Guess: "guess", Remembered: "remembered" };
  const samples = Object.entries(kinds).map(([name, style]) => [
    svg("svg", { width: 44, height: 8 }, svg("path", { class: `edge ${style}`, d: "M2 4H42" })),
    name,
  ]);
  return html("p", { class: "row quiet" }, samples);
}

async function nodeBox({ name, domain, path, line, repo: elsewhere }, repo) {
  const id = name.startsWith("memory:") && name.slice("memory:".length);
  const text = id && (await part("get_memory", { id, limit: 1 }, ({ memory }) => memory.text));
  return html(
    "div",
    { class: `node ${domain === "memory" ? "remembered" : ""}` },
    id ? link("memory", { id }, text) : nodeLink({ name, path, line }, elsewhere || repo),
    line && html("span", { class: "quiet" }, ` ${path}:${line}`),
  );
}

function step(edge, from, weakest) {
  const head = edge.source === from.name ? "M24 60L30 70L36 60" : "M24 12L30 2L36 12";
  return html(
    "div",
    { class: "step" },
    svg(
      "svg",
      { width: 52, height: 72, "aria-hidden": "true" },
      svg("path", { class: styleOf(edge), d: "M30 2V70" }),
      svg("path", { class: `${styleOf(edge)} head`, d: head }),
    ),
    html(
      "div",
      {},
      html(
        "div",
        { class: "row" },
        html("strong", {}, edge.kind.replaceAll("_", " ")),
        tag(edge.domain),
        `found by ${edge.derivation.replaceAll("_", " ")}, confidence ${edge.confidence}`,
        edge.confidence < RESOLVED && tag("guess", "warning"),
        weakest && tag("the least certain step", "warning"),
      ),
      html("div", { class: "quiet" }, edge.evidence),
    ),
  );
}

// A bare name may be a symbol, a table or an entity, and a pasted id needs no prefix.
async function understood(text, repo) {
  const name = text.trim();
  if (/^[mn]_\w{12}$/.test(name)) return { node: `${name[0] === "m" ? "memory" : "entity"}:${name}` };
  if (/^(memory|entity):/.test(name)) return { node: name };
  for (const node of [name, `table:${name}`]) {
    const found = await call("graph_query", { node, repo, limit: 20 }).catch(() => null);
    if (found) return { node, candidates: found.candidates };
  }
  const entity = await call("get_entity", { entity: name }).catch(() => null);
  return { node: entity ? `entity:${name}` : name };
}

async function route(parameters, repo) {
  const ends = {};
  for (const end of ["source", "target"]) {
    const { node, candidates = [] } = await understood(parameters[end], repo);
    const choice = ({ name, path, line }) => {
      const chosen = { ...parameters, [end]: line ? `${path}:${line}` : name };
      return html("p", {}, link("path", chosen, name), line && ` in ${path}:${line}`);
    };
    if (candidates.length) return section(`Which ${parameters[end]}?`, candidates.map(choice));
    ends[end] = node;
  }
  const request = { ...withWholeDays(parameters), ...ends, repo };
  return part("path", request, async ({ nodes, edges, weakest, candidates, notes }) => {
    const boxes = await Promise.all(nodes.map((each) => nodeBox(each, repo)));
    const steps = nodes.map((node, at) => [boxes[at], edges[at] && step(edges[at], node, at === weakest)]);
    return [
      nodes.length > 0 && [card(steps), legend()],
      section("Which of these?", candidates.map((each) => html("p", {}, nodeLink(each, repo)))),
      !nodes.length && !candidates.length && html("p", {}, "There is no path between them."),
      notes.map((note) => quiet(note)),
    ];
  });
}

export const path = (parameters) =>
  inRepository("Path", parameters, async (chooser, repo) => {
    const fields = [
      { name: "source", label: "From", placeholder: "billing", wide: true, required: true },
      { name: "target", label: "To", placeholder: "orders", wide: true, required: true },
      AS_OF,
      chooser,
    ];
    return [
      controls("path", { ...parameters, repo }, fields, "Find"),
      parameters.source && parameters.target
        ? await route(parameters, repo)
        : quiet("Each end is a function, a file, a table, a route, an entity or a memory's id."),
    ];
  });

// The browser lays the labels out as text, so they never collide or shrink. Lines join their boxes.
function map({ communities, links }, repo) {
  // The end of a path tells communities apart; the cards below give all of it.
  const short = (label) => label.split(", ")[0].split("/").filter(Boolean).at(-1);
  const box = ({ id, label, size }) =>
    link("community", { id, repo }, html("b", {}, short(label)), counted(size, "member"));
  const boxes = new Map(communities.map((each) => [each.id, box(each)]));
  const lines = svg("svg", { "aria-hidden": "true" });
  const middle = (id) => {
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = boxes.get(id);
    return [offsetLeft + offsetWidth / 2, offsetTop + offsetHeight / 2];
  };
  function line({ source, target, weight }) {
    const [[x, y], [toX, toY]] = [middle(source), middle(target)].sort((a, b) => a[0] - b[0]);
    // Bent, so that a line past a box is not taken for one that ends there.
    const bend = [(x + toX) / 2 + (y - toY) / 4, (y + toY) / 2 + (toX - x) / 5];
    const width = 1 + 7 * Math.sqrt(weight / links[0].weight);
    return svg("path", { d: `M${x} ${y}Q${bend} ${toX} ${toY}`, "stroke-width": width });
  }
  const picture = html("div", { class: "map" }, lines, [...boxes.values()]);
  const redraw = () => lines.replaceChildren(...links.slice(0, LINKS_SHOWN).map(line));
  new ResizeObserver(redraw).observe(picture);
  return picture;
}

const summary = ({ id, label, size, nodes }, repo) =>
  card(
    html("strong", {}, link("community", { id, repo }, label)),
    quiet(`${counted(size, "member")}. The most connected:`),
    nodes.map((each) => html("div", {}, nodeLink(each, repo))),
  );

export const communities = (parameters) =>
  inRepository("Communities", parameters, async (chooser, repo) => [
    controls("communities", { repo }, [chooser], "Show"),
    await part("graph_report", { ...parameters, repo, limit: COMMUNITIES_SHOWN }, (answer) => [
      quiet("A community is a group of files that use each other more than they use the rest."),
      answer.communities.length > 0
        ? [card(map(answer, repo)), quiet(`Lines are the ${LINKS_SHOWN} strongest ties; wider is stronger.`)]
        : quiet(`There are no communities to show; the graph is ${answer.state}.`),
      html("div", { class: "pair" }, answer.communities.map((each) => summary(each, repo))),
      answer.notes.map((note) => quiet(note)),
      pages("communities", parameters, { next_page: answer.total > COMMUNITIES_SHOWN * (parameters.page ?? 1) }),
    ]),
  ]);

export const community = ({ id, repo }) =>
  part("graph_report", { repo, community: id, limit: 1, page: id }, ({ communities: [found] }) => [
    html("h1", {}, found?.label ?? "There is no such community now"),
    found && [
      quiet(`${counted(found.size, "member")} in ${repo}, the most connected first.`),
      card(found.members.map((name) => html("div", {}, nodeLink({ name }, repo)))),
    ],
  ]);
