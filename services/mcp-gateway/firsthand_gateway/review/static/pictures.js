// Pictures of a path, and of a repository's communities.

import { part } from "./api.js";
import { card, controls, html, link, nextPage, quiet, section, svg, tag } from "./dom.js";

const RESOLVED = 0.8;
const REMEMBERED = ["memory", "link"];
const MAP = { width: 1000, height: 600, margin: 95, largest: 46, smallest: 12 };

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

function nodeBox({ name, domain, path, line }) {
  const id = name.startsWith("memory:") && name.slice("memory:".length);
  return html(
    "div",
    { class: `node ${domain === "memory" ? "remembered" : ""}` },
    id ? link("memory", { id }, name) : html("code", {}, name),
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
        html("strong", {}, edge.kind),
        tag(edge.domain),
        `${edge.derivation}, ${edge.confidence}`,
        edge.confidence < RESOLVED && tag("guess", "warning"),
        weakest && tag("weakest", "warning"),
      ),
      html("div", { class: "quiet" }, edge.evidence),
    ),
  );
}

function route({ nodes, edges, weakest, candidates, notes }) {
  const steps = nodes.map((node, at) => [
    nodeBox(node),
    edges[at] && step(edges[at], node, at === weakest),
  ]);
  return [
    nodes.length > 0 && [card(steps), legend()],
    section("Which of these?", candidates.map((each) => html("p", {}, nodeBox(each)))),
    !nodes.length && !candidates.length && html("p", {}, "There is no path between them."),
    notes.map((note) => quiet(note)),
  ];
}

export async function path(parameters) {
  const fields = [
    { name: "source", label: "From", placeholder: "entity:billing", wide: true, required: true },
    { name: "target", label: "To", placeholder: "table:orders", wide: true, required: true },
    { name: "as_of", label: "True as of", placeholder: "today" },
  ];
  return [
    html("h1", {}, "Path"),
    controls("path", parameters, fields, "Find"),
    parameters.source && parameters.target
      ? await part("path", parameters, route)
      : quiet("Each end is a symbol, or entity:, memory:, table:, endpoint:, commit: or file:."),
  ];
}

// The largest community sits in the middle, and the rest on a ring around it.
function map({ communities, links }) {
  const { width, height, margin, largest, smallest } = MAP;
  const places = new Map(
    communities.map(({ id, size }, rank) => {
      const angle = (2 * Math.PI * (rank - 1)) / Math.max(communities.length - 1, 1);
      const out = Math.sign(rank);
      const x = width / 2 + out * (width / 2 - 1.6 * margin) * Math.cos(angle);
      const y = height / 2 + out * (height / 2 - margin) * Math.sin(angle);
      const radius = Math.max(smallest, largest * Math.sqrt(size / communities[0].size));
      return [id, { x, y, radius }];
    }),
  );
  const lines = links.map(({ source, target, weight }) => {
    const [from, to] = [places.get(source), places.get(target)];
    const thickness = 1 + 9 * Math.sqrt(weight / links[0].weight);
    return svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": thickness });
  });
  const circles = communities.map(({ id, label, size }) => {
    const { x, y, radius } = places.get(id);
    return [
      svg("circle", { cx: x, cy: y, r: radius }, svg("title", {}, `${label}: ${size} members`)),
      svg("text", { x, y: y + 4 }, String(id)),
      svg("text", { x, y: y + radius + 17 }, label.split(", ")[0]),
    ];
  });
  const frame = { class: "map", viewBox: `0 0 ${width} ${height}`, role: "img" };
  return svg("svg", { ...frame, "aria-label": "The communities listed below" }, lines, circles);
}

const community = ({ id, label, size, nodes }) =>
  card(
    html("strong", {}, `${id}. ${label}`),
    quiet(`Members: ${size}`),
    nodes.map(({ name }) => html("div", {}, html("code", {}, name))),
  );

export async function communities(parameters) {
  const report = (answer) => [
    answer.communities.length > 0
      ? [card(map(answer)), quiet("Area shows members; a line's width, resolved edges.")]
      : quiet(`There are no communities to show; the graph is ${answer.state}.`),
    html("div", { class: "pair" }, answer.communities.map(community)),
    answer.notes.map((note) => quiet(note)),
    nextPage("communities", parameters, answer),
  ];
  const chooser = ({ repos }) => {
    const choices = ["", ...repos.map((repo) => repo.path)];
    const fields = [{ name: "repo", label: "Another repository", choices, wide: true }];
    return controls("communities", parameters, fields, "Show");
  };
  const picture = await part("graph_report", { ...parameters, limit: 12 }, report);
  return [html("h1", {}, "Communities"), await part("list_repos", {}, chooser), picture];
}
