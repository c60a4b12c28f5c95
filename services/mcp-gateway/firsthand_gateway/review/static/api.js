// Calls the server that sent the page.

import { html } from "./dom.js";

const token = new URLSearchParams(location.search).get("token");

export async function call(name, parameters = {}) {
  const response = await fetch(`/page/${name}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(parameters),
  }).catch(() => {
    throw new Error("The server has stopped. Run `firsthand ui` again.");
  });
  const answer = await response.json();
  if (response.status === 401) {
    throw new Error("The server has restarted. Open the address that `firsthand ui` last printed.");
  }
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

// One part of a view. When its call fails, the error takes its place and the rest still shows.
export const part = (name, parameters, draw) =>
  call(name, parameters)
    .then(draw)
    .catch((error) => html("p", { class: "error", role: "alert" }, error.message));
