// Who is looking, on a team. The server enforces their role; the page only offers what it allows.

import { call } from "./api.js";

let member = {};

// Asked for each view, since a role can change. If memory is out of reach, the view says so.
export async function identify() {
  member = await call("get_membership").catch(() => member);
  const label = document.getElementById("member");
  label.hidden = !member.name;
  label.textContent = member.name ? `${member.name} · ${member.role}` : "";
}

export const mayWrite = () => member.role !== "reader";
