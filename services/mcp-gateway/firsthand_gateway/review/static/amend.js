// Makes corrections, each with a way back.

import { call } from "./api.js";
import { field, html, refresh, values } from "./dom.js";

const REASON = { name: "reason", label: "Why (kept with the correction)" };

function announce(...children) {
  document.getElementById("notice").replaceChildren(...children.filter(Boolean));
}

async function correct(request) {
  const done = await call("correct", request);
  const undoable = done.id && request.action !== "undo";
  announce(
    [done.correction?.summary, ...done.notes].filter(Boolean).join(" ") || "Done.",
    undoable && action("Undo", { action: "undo", id: done.id }),
    html("button", { click: () => announce() }, "Dismiss"),
  );
  refresh();
}

// A correction that needs no more words.
export function action(label, request) {
  const click = () => correct(request).catch((error) => announce(error.message));
  return html("button", { click }, label);
}

// A correction that asks first.
export function asking(label, request, fields = [], given = {}) {
  function click() {
    const problem = html("p", { class: "error", role: "alert" });
    function submit(event) {
      event.preventDefault();
      correct({ ...request, ...values(event.target) })
        .then(() => dialog.close())
        .catch((error) => problem.replaceChildren(error.message));
    }
    const buttons = [
      html("button", { class: "primary" }, label),
      html("button", { type: "button", click: () => dialog.close() }, "Cancel"),
    ];
    const inputs = [...fields, REASON].map((each) => field(each, given[each.name]));
    const dialog = html(
      "dialog",
      { "aria-label": label, close: () => dialog.remove() },
      html("form", { submit }, html("h1", {}, label), inputs, problem, actions(buttons)),
    );
    document.body.append(dialog);
    dialog.showModal();
  }
  return html("button", { click }, `${label}…`);
}

export const actions = (...buttons) => html("div", { class: "row actions" }, buttons);
