// Makes corrections, each once, and each with a way back.

import { call } from "./api.js";
import { field, html, refresh, values } from "./dom.js";
import { mayWrite } from "./member.js";

const REASON = { name: "reason", label: "Why (kept with the correction)" };
let isWriting = false;

export function announce(text, ...buttons) {
  const notice = document.getElementById("notice");
  const dismiss = html("button", { click: () => notice.replaceChildren() }, "Dismiss");
  notice.replaceChildren(html("span", {}, text), ...buttons.filter(Boolean), dismiss);
}

// While one write or the drawing after it is under way, another would be made unread.
async function alone(write) {
  if (isWriting || document.querySelector("main").ariaBusy === "true") return false;
  isWriting = true;
  try {
    await write();
    refresh();
    return true;
  } finally {
    isWriting = false;
  }
}

// Makes the corrections in order. If one fails, those before it stand, and can be undone.
async function correct(requests) {
  const done = [];
  let failure;
  for (const request of requests) {
    try {
      done.push(await call("correct", request));
    } catch (error) {
      failure ??= error;
    }
  }
  if (!done.length) throw failure;
  const said =
    requests.length > 1
      ? [`${done.length} of ${requests.length} done.`, failure?.message]
      : [done[0].correction?.summary, ...done[0].notes];
  const undos = done
    .filter((each) => each.id && each.correction.action !== "undo")
    .map(({ id }) => ({ action: "undo", id }));
  const undo = undos.length > 0 && action("Undo", () => undos.toReversed(), "u");
  announce(said.filter(Boolean).join(" ") || "Done.", undo);
}

// The second click of a double click may land on the next item's button, after the redraw.
const button = (label, key, press) =>
  html("button", { "aria-keyshortcuts": key, click: ({ detail }) => detail > 1 || press() }, label);

const all = (request) => (typeof request === "function" ? request() : [request]);

// A correction that needs no more words. `request` may be a function that gives several.
export const action = (label, request, key) => mayWrite() && localAction(label, request, key);

// One that stays on this machine, and so needs no role on a team.
export const localAction = (label, request, key) =>
  button(label, key, () =>
    alone(() => correct(all(request))).catch((error) => announce(error.message)),
  );

// A button that opens a form, and gives its values to `write`.
export function dialogButton(label, fields, write, { given = {}, key, hint } = {}) {
  if (!mayWrite()) return false;
  return button(`${label}…`, key, () => {
    const problem = html("p", { class: "error", role: "alert" });
    // If a reply is lost and the form is sent again, this makes it one write.
    const request_id = crypto.randomUUID();
    function submit(event) {
      event.preventDefault();
      alone(() => write({ ...values(event.target), request_id }))
        .then((isDone) => isDone && dialog.close())
        .catch((error) => problem.replaceChildren(error.message));
    }
    function keydown(event) {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    }
    const buttons = actions(
      html("button", { class: "primary" }, label),
      html("button", { type: "button", click: () => dialog.close() }, "Cancel"),
    );
    const inputs = fields.filter(Boolean).map((each) => field(each, given[each.name]));
    const heading = [html("h2", {}, label), hint && html("p", {}, hint)];
    const form = html("form", { submit, keydown }, heading, inputs, problem, buttons);
    const dialog = html("dialog", { "aria-label": label, close: () => dialog.remove() }, form);
    document.body.append(dialog);
    dialog.showModal();
  });
}

// A correction that asks first.
export const asking = (label, request, fields = [], options = {}) =>
  dialogButton(label, [...fields, REASON], (given) => correct([{ ...request, ...given }]), options);

export const actions = (...buttons) =>
  buttons.flat().some(Boolean) && html("div", { class: "row actions" }, buttons);
