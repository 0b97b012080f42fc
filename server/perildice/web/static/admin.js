"use strict";

// The clipboard API exists only on https and localhost, so plain http copies from a selection.
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const holder = Object.assign(document.createElement("textarea"), { value: text, className: "offstage" });
    document.body.append(holder);
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    focused.focus();
    return copied;
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  const copied = await copy(source.value);
  for (const status of document.querySelectorAll(".copied")) status.textContent = "";
  button.nextElementSibling.textContent = copied ? "✓ Copied" : "Press Ctrl+C to copy it.";
  if (!copied) {
    source.closest("details")?.setAttribute("open", "");
    source.select();
  }
});

// The server acts once whatever happens, but a double click would lose the one reply that shows a new token.
const DOUBLE_CLICK_MS = 3000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const isRepeat = performance.now() - (sentAt.get(form) ?? -Infinity) < DOUBLE_CLICK_MS;
  if (isRepeat || (form.dataset.confirm && !confirm(form.dataset.confirm))) event.preventDefault();
  else sentAt.set(form, performance.now());
});
