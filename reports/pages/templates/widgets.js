// Users' text reaches the page only as text nodes and attribute values, never as markup.
const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isolated = (text) => `\u2068${text}\u2069`; // as <bdi> does, within plain text

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A spread of so many children would overflow the stack.
function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
}

// A list is one tab stop, and the arrow keys move within it. Its items have a tabindex of -1.
function setTabStop(list, item = list.querySelector("[tabindex]")) {
  list.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  item?.setAttribute("tabindex", 0);
}

function moveByArrows(list) {
  list.addEventListener("focusin", ({ target }) => {
    if (target.hasAttribute("tabindex")) setTabStop(list, target);
  });
  list.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const items = Array.from(list.querySelectorAll("[tabindex]"));
    const at = items.indexOf(event.target);
    const [next, previous, last] = [at + 1, at - 1, items.length - 1];
    const to = { ArrowDown: next, ArrowRight: next, ArrowUp: previous, ArrowLeft: previous, Home: 0, End: last };
    if (!items[to[event.key]]) return;
    event.preventDefault();
    items[to[event.key]].focus();
  });
}

// The tooltip gives the data-reason of what is pointed at, tapped or focused.
let explained = null;

function hideTip() {
  explained = null;
  byId("tip").hidden = true;
}

function explain(target, pointer) {
  explained = target.closest?.("[data-reason]");
  if (!explained) return hideTip();
  const tip = byId("tip");
  const box = explained.getBoundingClientRect();
  const [x, top, bottom] = pointer ? [pointer.clientX, pointer.clientY - 6, pointer.clientY + 10] : [box.left, box.top, box.bottom];
  Object.assign(tip, { hidden: false, textContent: explained.dataset.reason });
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(x + 10, innerWidth - tip.offsetWidth - 24))}px`;
  const fitsBelow = bottom + tip.offsetHeight + 6 < innerHeight;
  tip.style.top = `${scrollY + (fitsBelow ? bottom + 6 : top - tip.offsetHeight - 6)}px`;
}

document.addEventListener("mousemove", (event) => explain(event.target, event));
document.addEventListener("focusin", ({ target }) => {
  // The browser takes what is under the top bar to be in view.
  if (target.matches(".text > :focus-visible")) target.scrollIntoView({ block: "nearest" });
  explain(target);
});
for (const leaving of ["mouseout", "focusout"]) {
  document.addEventListener(leaving, ({ target, relatedTarget }) => {
    if (explained?.contains(target) && !explained.contains(relatedTarget)) hideTip();
  });
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
document.addEventListener("touchmove", hideTip);
addEventListener("resize", hideTip);
