// Builds the page from nodes. Nothing is ever parsed as HTML, so stored text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function address(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return `#/${view}?${new URLSearchParams(given)}`;
}

export const link = (view, parameters, ...children) =>
  html("a", { href: address(view, parameters) }, children);
export const quiet = (...children) => html("p", { class: "quiet" }, children);
export const tag = (text, tone = "") => html("span", { class: `tag ${tone}` }, text);
export const card = (...children) => html("article", { class: "card" }, children);
export const day = (moment) => moment?.slice(0, 10);

export const section = (title, items) =>
  items.length > 0 && html("section", {}, html("h2", {}, title), items);

export function field({ name, label, wide, choices, lines, ...attributes }, value = "") {
  const options = choices?.map((each) => html("option", { selected: each === value }, each));
  const control = options
    ? html("select", { name }, options)
    : lines
      ? html("textarea", { name, rows: lines, ...attributes }, value)
      : html("input", { name, value, autocomplete: "off", ...attributes });
  return html("label", { class: wide && "wide" }, label, control);
}

export const values = (form) =>
  Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

// A form whose values become the address, so that Back and reloading work.
export function controls(view, parameters, fields, verb) {
  function submit(event) {
    event.preventDefault();
    const wanted = address(view, values(event.target));
    if (wanted === location.hash) refresh();
    else location.hash = wanted;
  }
  const inputs = fields.map((each) => field(each, parameters[each.name]));
  return html("form", { class: "row", submit }, inputs, html("button", { class: "primary" }, verb));
}

export const nextPage = (view, parameters, answer) =>
  answer.next_page &&
  html("p", {}, link(view, { ...parameters, page: answer.next_page }, "Next page"));
