// What `firsthand stats` says: whether memory is used, and which memories never are.

import { part } from "./api.js";
import { card, counted, html, link, pair, quiet } from "./dom.js";

const LONGEST_TEXT = 120;
const FIGURES = {
  recalled: "recalled",
  given: "given to agents unasked",
  confirmed: "confirmed",
  corrected: "corrected",
  unused: "never recalled or given",
};

const listed = (counts) =>
  Object.entries(counts)
    .filter(([, count]) => count)
    .map(([name, count]) => `${count.toLocaleString()} ${name}`)
    .join(", ");

function line({ id, text, stored, strong, lead, given, helpful, wrong }) {
  const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
  const times = listed({ STRONG: strong, "as a lead": lead, given, helpful, wrong });
  return html("li", {}, link("memory", { id }, shown), quiet(times || `stored ${stored}`));
}

const list = (title, uses) => uses.length > 0 && card(html("h3", {}, title), html("ul", {}, uses.map(line)));

function figures(stats) {
  const recalls = Object.values(stats.verdicts).reduce((sum, count) => sum + count, 0);
  const figure = ([name, label]) => card(html("strong", {}, stats[name].toLocaleString()), ` ${label}`);
  const marks = listed({ helpful: stats.helpful, wrong: stats.wrong });
  return [
    html(
      "p",
      {},
      recalls
        ? `${counted(recalls, "recall")} on this machine since ${stats.since}: ${listed(stats.verdicts)}.`
        : "Nothing has been recalled on this machine yet.",
      marks && ` Answers marked: ${marks}.`,
      ` There ${stats.memories === 1 ? "is" : "are"} ${counted(stats.memories, "current memory", "current memories")}.`,
    ),
    html("div", { class: "figures" }, Object.entries(FIGURES).map(figure)),
    pair(list("Most used", stats.used), list("Never used", stats.never_used)),
  ];
}

// Counting reads every memory, so the rest of the page does not wait for it.
export function usage() {
  const counting = quiet("Counting…");
  part("stats", {}, figures).then((drawn) => counting.replaceWith(html("div", {}, drawn)));
  return html("section", { id: "usage" }, html("h2", {}, "Does it help?"), counting);
}
