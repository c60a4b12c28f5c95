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
export const pair = (...children) => html("div", { class: "pair" }, children);
export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

// A card that the keys move to and act on.
export const item = (id, state, ...children) =>
  html("article", { class: `card ${state}`, "data-item": id, tabindex: -1 }, children);

// Lists keys that are written as "a accept, d drop".
export function keyHelp(keys) {
  const each = ["j next", "k previous", ...keys.split(", "), "u undo"];
  const shown = each.map((key) => html("span", {}, html("kbd", {}, key[0]), key.slice(1)));
  return html("p", { class: "row quiet hint" }, shown);
}

export const section = (title, items) =>
  items.length > 0 && html("section", {}, html("h2", {}, title), items);

export function field({ name, label, wide, choices, lines, ...attributes }, value = "") {
  const option = ([each, text]) => new Option(text, each, false, each === value);
  const options = choices && Object.entries(choices).map(option);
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
  const inputs = fields.map((each) =>
    each.type === "hidden"
      ? html("input", { ...each, value: parameters[each.name] })
      : field(each, parameters[each.name]),
  );
  return html("form", { class: "row", submit }, inputs, html("button", { class: "primary" }, verb));
}

export function pages(view, parameters, answer) {
  const page = Number(parameters.page ?? 1);
  const to = (number, label) => link(view, { ...parameters, page: number > 1 && number }, label);
  const links = [page > 1 && to(page - 1, "Previous page"), answer.next_page && to(page + 1, "Next page")];
  return links.some(Boolean) && html("p", { class: "row" }, links[0], `Page ${page}`, links[1]);
}
