"use strict";
// Users' text reaches the page only as text nodes and attribute values, never as markup.
// A step is a ratio in percent.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const shown = { author: null, step: data.step };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const percent = (share) => `${Math.round(100 * share)}%`;
const asRatio = (step) => String(Number((step / 100).toFixed(4)));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function verdict(reasons, override) {
  const reason = reasons.findLast(([step]) => step <= shown.step);
  if (reason?.[2] === null) return { removed: true, whole: true, why: `Removed as ${reason[1]}.` };
  if (reason) return { removed: true, why: `Removed for “${reason[1]}” (level ${reason[2]}).` };
  if (override) {
    const [action, ngram, note] = data.overrides[override];
    const removed = action === "remove";
    const details = (ngram ? ` on “${ngram}”` : "") + (note ? ` (${note})` : "");
    const why = `${removed ? "Removed" : "Kept"} by override ${override}${details}.`;
    return { removed, whole: !ngram, why, overruled: true };
  }
  if (!reasons.length) return { removed: false, why: "Kept at any ratio." };
  const [step, ngram] = reasons[0];
  return { removed: false, why: `Kept. At a ratio of ${asRatio(step)} it goes, for “${ngram}”.` };
}

function underlined(text, marks) {
  const characters = Array.from(text); // offsets count code points
  const black = characters.map(() => false);
  for (const [start, end, step] of marks) if (step <= shown.step) black.fill(true, start, end);
  const pieces = [];
  for (let start = 0, end = 1; end <= characters.length; end++) {
    if (black[end] === black[start]) continue;
    const piece = characters.slice(start, end).join("");
    pieces.push(black[start] ? element("u", "", piece) : piece);
    start = end;
  }
  return pieces;
}

// As the filter does: a sentence is masked, not removed, if over half of its characters are left.
function isMasked(pieces) {
  const size = (parts) => Array.from(parts.map((one) => one.textContent ?? one).join("").replace(/\s/gu, "")).length;
  return data.masks && 2 * size(pieces.filter((one) => one.tagName)) < size(pieces);
}

function article([id, nSentences, sentences]) {
  const body = element("p", "text");
  for (const [text, space, marks, reasons, override] of sentences) {
    const { removed, whole, overruled, ...ruling } = verdict(reasons, override);
    const pieces = underlined(text, marks);
    const masked = removed && !whole && isMasked(pieces);
    const why = masked ? ruling.why.replace("Removed", "Masked") : ruling.why;
    const sentence = element("span", masked ? "masked" : removed ? "removed" : "kept", ...pieces);
    sentence.classList.toggle("overruled", Boolean(overruled));
    sentence.dataset.reason = why;
    sentence.setAttribute("aria-description", why);
    sentence.tabIndex = 0;
    body.append(sentence, space);
  }
  const part = sentences.length < nSentences ? `the first ${sentences.length} of ` : "";
  const extent = element("small", "", part + counted(nSentences, "sentence"));
  return element("article", "", element("h3", "", element("bdi", "", id), extent), body);
}

function showDocuments(step) {
  shown.step = step;
  const documents = byId("documents");
  documents.replaceChildren(...shown.author.documents.map(article));
  const count = (selector) => documents.querySelectorAll(selector).length;
  const sentences = counted(count(".text > span"), "sentence");
  byId("tally").textContent = `${count(".removed")} of the ${sentences} sampled below removed` +
    (data.masks ? `, ${count(".masked")} masked` : "");
  byId("ratio").value = step;
  byId("ratio-shown").textContent = asRatio(step);
  byId("reset").disabled = step === data.step;
  byId("tip").hidden = true;
}

function chip([ngram, nSentences, level]) {
  const made = element("span", "chip", element("bdi", "", ngram), element("small", "", nSentences));
  const origin = level === null ? "By override" : `Level ${level}`;
  made.dataset.reason = `${origin}; in ${counted(nSentences, "sentence")}.`;
  return made;
}

function showAuthor(index) {
  const author = (shown.author = data.authors[index]);
  buttons.forEach((button, other) => {
    if (other === index) button.setAttribute("aria-current", "true");
    else button.removeAttribute("aria-current");
  });
  byId("name").textContent = author.author;
  byId("summary").textContent =
    `This run removed ${author.n_removed.toLocaleString("en")} of ` +
    `${counted(author.n_sentences, "sentence")} (${percent(author.removed_ratio)}) ` +
    (data.masks ? `and masked ${author.n_masked.toLocaleString("en")} ` : "") +
    `from ${counted(author.n_documents, "document")}, with ${counted(author.n_black_ngrams, "black n-gram")}` +
    (author.ngrams.length ? ". The most revealing:" : ".");
  byId("ngrams").replaceChildren(...author.ngrams.map(chip));
  showDocuments(shown.step);
}

const folded = (text) => text.normalize().toLowerCase().replace(/[’‘ʼ＇]/g, "'");

function search() {
  const wanted = folded(byId("search").value.trim());
  data.authors.forEach(({ author: name, ngrams }, index) => {
    const words = [name, ...ngrams.map(([ngram]) => ngram)].map(folded);
    buttons[index].hidden = !words.some((word) => word.includes(wanted));
  });
  const found = buttons.filter((button) => !button.hidden).length;
  byId("found").textContent = `${counted(found, "author")}, by ${data.masks ? "tokens" : "sentences"} removed`;
}

function explain(event) {
  const subject = event.target.closest("[data-reason]");
  const tip = byId("tip");
  tip.hidden = !subject;
  if (!subject) return;
  tip.textContent = subject.dataset.reason;
  const box = subject.getBoundingClientRect();
  const [x, y] = event.clientX === undefined ? [box.left, box.bottom] : [event.clientX, event.clientY];
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(x + 10, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${y + 60 < innerHeight ? y + 16 : y - tip.offsetHeight - 12}px`;
}

const buttons = data.authors.map(({ author: name, removed_ratio, token_ratio }, index) => {
  const share = percent(data.masks ? token_ratio : removed_ratio);
  const button = element("button", "", element("bdi", "", name), element("small", "", share));
  button.style.setProperty("--share", share);
  button.addEventListener("click", () => {
    showAuthor(index);
    const main = byId("name").parentElement;
    if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
  });
  return button;
});

byId("authors").append(...buttons);
byId("search").addEventListener("input", search);
byId("ratio").addEventListener("input", (event) => showDocuments(Number(event.target.value)));
byId("reset").addEventListener("click", () => showDocuments(data.step));
document.addEventListener("mousemove", explain);
document.addEventListener("focusin", explain);
search();
showAuthor(0);
