// One node of a repository's graph: its source, its callers and what is remembered about it.

import { call, part } from "./api.js";
import { card, counted, html, link, quiet, section } from "./dom.js";

const SHOWN = 50;
const IS_CODE = /^(?!table:|endpoint:|commit:|author:|env:)/;

// Two definitions may share a name, so one that has a place is opened by it.
export function nodeLink({ name, path, line }, repo) {
  const label = html("code", {}, name);
  if (name.startsWith("entity:")) return link("entity", { entity: name.slice("entity:".length) }, label);
  const isPlaced = line && IS_CODE.test(name) && !name.startsWith("file:");
  return link("node", { name: isPlaced ? `${path}:${line}` : name, repo }, label);
}

// Draws a view of one repository: the one in the address, or else the one that `ui` started in.
export async function inRepository(title, parameters, draw) {
  const content = await part("list_repos", {}, async ({ repos }) => {
    const here = (await call("here")).repo;
    const paths = [...new Set([parameters.repo, here, ...repos.map((each) => each.path)])].filter(Boolean);
    const choices = Object.fromEntries(paths.map((each) => [each, each]));
    return draw({ name: "repo", label: "Repository", choices, wide: true }, paths[0]);
  });
  return [html("h1", {}, title), content];
}

const listed = (title, total, rows) =>
  section(total > rows.length ? `${title} (the first ${rows.length} of ${total})` : title, rows);

const place = ({ symbol, path, line, source_line, confidence }, repo) =>
  html(
    "p",
    {},
    nodeLink({ name: symbol || path, path, line }, repo),
    html("span", { class: "quiet" }, ` ${path}:${line}`, confidence < 0.8 && " (a guess)"),
    source_line && html("code", { class: "quiet" }, ` ${source_line}`),
  );

const callers = (symbol, repo) =>
  part("callers", { symbol, repo, limit: SHOWN }, ({ results, total, mentions_total }) => [
    listed("Callers", total, [...results.map((each) => place(each, repo)), ...(total ? [] : [quiet("No call was resolved.")])]),
    mentions_total > 0 && quiet(`${counted(mentions_total, "other line")} spell its name.`),
  ]);

const definition = (name, repo) =>
  part("defs", { symbol: name, repo, source: !name.startsWith("file:"), limit: SHOWN }, async (answer) => {
    const { target, results, candidates, outline, remembered } = answer;
    const source = ({ path, line, source, source_note, signature }) =>
      card(
        quiet(`${path}:${line}`),
        html("pre", { class: "code", tabindex: 0 }, source || signature),
        source_note && quiet(source_note),
      );
    const memory = ({ id, text, warning }) =>
      card(link("memory", { id }, text), warning && html("p", { class: "warning" }, warning));
    return [
      html("h1", {}, target?.symbol ?? name),
      section("Which of these?", candidates.map((each) => place(each, repo))),
      outline
        ? listed("It defines", answer.total, results.map((each) => place(each, repo)))
        : results.map(source),
      section("Remembered about it", remembered.map(memory)),
      !outline && results.length === 1 && (await callers(name, repo)),
    ];
  });

const connections = (name, repo) =>
  part("graph_query", { node: name, repo, limit: SHOWN }, ({ edges, total }) => {
    const end = (each) => nodeLink({ name: each }, repo);
    const row = ({ source, kind, target, evidence }) =>
      html("div", {}, end(source), ` ${kind.replaceAll("_", " ")} `, end(target), quiet(evidence));
    return [html("h1", {}, name), listed("Connections", total, edges.map(row))];
  });

export const node = ({ name = "", repo }) => (IS_CODE.test(name) ? definition : connections)(name, repo);
