// Single keys: `/` searches, `j` and `k` move between items, and others press a marked button.

const STEPS = { j: 1, k: -1 };

export function listenForKeys(startSearch) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const item = event.target.closest("[data-item]");
    if (event.key === "/") {
      event.preventDefault();
      startSearch();
    } else if (Object.hasOwn(STEPS, event.key)) {
      const items = [...document.querySelectorAll("[data-item]")];
      items[item ? items.indexOf(item) + STEPS[event.key] : 0]?.focus();
    } else if (/^[a-z]$/.test(event.key) && !event.repeat) {
      const marked = `[aria-keyshortcuts=${event.key}]`;
      const button = item?.querySelector(marked) ?? document.querySelector(`#notice ${marked}`);
      if (button) event.preventDefault();
      button?.click();
    }
  });
}
