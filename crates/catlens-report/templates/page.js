"use strict";

const tooltip = document.getElementById("tooltip");
const pinned = new Set();
let hovered;

// Our tooltip replaces the browser's slow one.
for (const title of document.querySelectorAll("svg title")) {
  title.parentNode.dataset.label = title.textContent;
  title.remove();
}

function relight(key) {
  for (const point of document.querySelectorAll(`[data-key="${key}"]`)) {
    point.classList.toggle("lit", key === hovered || pinned.has(key));
  }
}

function follow({ target, clientX, clientY }) {
  const { key, label } = target.dataset ?? {};
  if (key !== hovered) {
    const previous = hovered;
    hovered = key;
    [previous, key].forEach(relight);
  }
  tooltip.hidden = !label;
  if (!label) return;
  tooltip.textContent = label;
  const rightmost = document.documentElement.clientWidth - tooltip.offsetWidth - 4;
  tooltip.style.left = `${Math.max(4, Math.min(clientX + 12, rightmost))}px`;
  tooltip.style.top = `${Math.max(4, clientY - tooltip.offsetHeight - 10)}px`;
}

function unpinAll() {
  const keys = [...pinned];
  pinned.clear();
  keys.forEach(relight);
}

// A click pins or unpins a point. A click elsewhere in a figure, or Escape, unpins them all.
addEventListener("click", (event) => {
  follow(event);
  if (hovered === undefined) {
    if (event.target.closest("svg")) unpinAll();
  } else if (!pinned.delete(hovered)) {
    pinned.add(hovered);
  }
});
addEventListener("keydown", (event) => event.key === "Escape" && unpinAll());
addEventListener("pointermove", follow);
addEventListener("scroll", () => (tooltip.hidden = true));

// For browsers whose CSS cannot open folded sections in print.
addEventListener("beforeprint", () => {
  for (const section of document.querySelectorAll("details:not([open])")) {
    section.open = true;
    addEventListener("afterprint", () => (section.open = false), { once: true });
  }
});
