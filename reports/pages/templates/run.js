const FIRST_CHIPS = 20;
const ONE_LINE = 20; // characters, in the list of authors
const packed = Uint8Array.from(atob(byId("data").textContent), (byte) => byte.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
// The page's address holds all of this, so that a link or Back brings it back.
const shown = { author: null, query: "", step: data.step, sought: -1 };
let found = [];

const hitOf = (author) => found.find((one) => one.author === author);
const percent = (share) => `${Math.round(100 * share)}%`;

function showDocuments() {
  const { author, step, sought } = shown;
  const phrase = hitOf(author)?.by === "name" ? null : phraseOf(shown.query);
  const documents = byId("documents");
  fill(documents, author.documents.map(([id, nSentences, sentences]) => {
    const part = sentences.length < nSentences ? `the first ${sentences.length} of ` : "";
    return article(id, part + counted(nSentences, "sentence"), sentences, { step, sought, phrase });
  }));
  byId("example").replaceChildren(sought < 0 || documents.querySelector("mark") ? "" : example());
  setTabStop(byId("text"));
  const count = (selector) => documents.querySelectorAll(selector).length;
  const sentences = counted(count(".text > span"), "sentence");
  byId("tally").textContent = !author.documents.length ? "This page has no room for their documents." :
    `Of the ${sentences} below: ${count(".removed")} removed` + (data.masks ? `, ${count(".masked")} masked` : "");
  byId("ratio").value = step;
  byId("ratio-shown").textContent = byId("ratio-flag").textContent = asRatio(step);
  byId("command").hidden = step === data.step;
  byId("reset").setAttribute("aria-disabled", step === data.step); // a disabled button drops the focus
  hideTip();
}

function example() {
  const { author, sought } = shown;
  const holding = author.examples.find(([, , [[, , uses]]]) => uses.some(([, , place]) => place === sought));
  if (holding) return article(holding[0], `sentence ${holding[1]}, from outside the sample`, holding[2], shown);
  const command = element("code", "", "blackgram audit --ngram");
  const note = element("p", "warning", `No sentence on this page holds ${quoted(author.ngrams[sought][0])}. `, command, " shows some.");
  note.tabIndex = -1;
  return note;
}

function listButton(className, children, onClick) {
  const made = element("button", className, ...children);
  made.tabIndex = -1;
  made.addEventListener("click", onClick);
  return made;
}

function chip(place) {
  const [ngram, nSentences, level] = shown.author.ngrams[place];
  const made = listButton("chip", [element("bdi", "", ngram), element("small", "", nSentences)], () => go(shown.author, place));
  made.dataset.reason = `${level === null ? "By override" : `Level ${level}`}; in ${counted(nSentences, "sentence")}.`;
  if (place === shown.sought) made.setAttribute("aria-current", "true");
  return made;
}

function showNgrams(most = FIRST_CHIPS) {
  const { author, sought } = shown;
  const hit = hitOf(author);
  const matching = hit?.by === "ngram";
  const places = matching ? hit.places : Array.from(author.ngrams.keys());
  byId("summary").textContent =
    `Of ${counted(author.n_sentences, "sentence")} in ${counted(author.n_documents, "document")}, ` +
    `this run removed ${author.n_removed.toLocaleString("en")} (${percent(author.removed_ratio)})` +
    (data.masks ? ` and masked words in ${author.n_masked.toLocaleString("en")}` : "") +
    `. It found ${counted(author.n_black_ngrams, "black n-gram")}` +
    (matching ? ". The search found:" : places.length ? ". The most revealing come first:" : ".");
  const chips = places.filter((place, at) => at < most || place === sought).map(chip);
  const list = byId("ngrams");
  if (chips.length < places.length) {
    chips.push(listButton("chip more", [`${(places.length - chips.length).toLocaleString("en")} more`], () => {
      showNgrams(Infinity);
      list.children[most].focus();
    }));
  }
  fill(list, chips);
  setTabStop(list, list.querySelector("[aria-current]") ?? chips[0]);
}

function authorButton(author) {
  const share = percent(data.masks ? author.token_ratio : author.removed_ratio);
  const children = [element("bdi", "", author.author), element("small", "", share)];
  const made = listButton("", children, () => goToHit(hitOf(author)));
  made.style.setProperty("--share", share);
  // A row that wraps is laid out at once, or it would grow later and push the chosen one out of view.
  if (author.author.length > ONE_LINE) made.style.contentVisibility = "visible";
  return made;
}

function showFound() {
  found = search(data.authors, shown.query);
  fill(byId("authors"), found.map(({ author }) => (author.button ??= authorButton(author))));
  byId("found").textContent = found.length ?
    `${counted(found.length, "author")}, by ${data.masks ? "tokens cut" : "sentences removed"}` :
    "Nothing on this page has that. “blackgram audit --ngram” looks in the whole corpus.";
  markAuthor();
}

function markAuthor() {
  const list = byId("authors");
  for (const { button } of data.authors) {
    button?.removeAttribute("aria-current");
    if (button?.tabIndex === 0) button.tabIndex = -1;
  }
  const own = shown.author.button?.isConnected ? shown.author.button : undefined;
  own?.setAttribute("aria-current", "true");
  setTabStop(list, own);
  if (own && Math.abs(own.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2) {
    list.scrollTop = own.offsetTop - list.clientHeight / 2;
  }
}

function showAuthor() {
  byId("name").textContent = shown.author.author;
  markAuthor();
  showNgrams();
  showDocuments();
}

// To the first place that holds what is sought, or else to the author's name.
function reveal() {
  const hit = byId("text").querySelector("h3:has(mark), .text > span:has(mark), .warning");
  if (hit) {
    (hit.querySelector("mark") ?? hit).scrollIntoView({ block: "center" });
    hit.focus({ preventScroll: true });
  } else {
    const { top } = byId("name").getBoundingClientRect();
    if (top < 0 || top > 0.7 * innerHeight) byId("name").closest("main").scrollIntoView();
  }
}

function go(author, sought) {
  Object.assign(shown, { author, sought });
  if (address() !== location.hash) history.pushState(null, "", address());
  showAuthor();
  reveal();
}

function goToHit({ author, by, places }) {
  go(author, by === "ngram" ? places[0] : -1);
}

function address() {
  const { author, query, step, sought } = shown;
  const parts = {
    author: author.author,
    search: query,
    ngram: author.ngrams[sought]?.[0],
    ratio: step !== data.step && asRatio(step),
  };
  return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
}

function showAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const ratio = parseFloat(asked.get("ratio"));
  shown.step = ratio >= 0 && ratio <= 1 ? Math.round(100 * ratio) : data.step;
  shown.author = data.authors.find(({ author }) => author === asked.get("author")) ?? data.authors[0];
  shown.sought = shown.author.ngrams.findIndex(([ngram]) => ngram === asked.get("ngram"));
  shown.query = byId("search").value = asked.get("search") ?? "";
  showFound();
  showAuthor();
}

const keepAddress = () => history.replaceState(null, "", address());

function slide(step) {
  shown.step = step;
  showDocuments();
}

byId("search").addEventListener("input", ({ target }) => {
  shown.query = target.value;
  showFound();
  showNgrams();
  showDocuments();
  keepAddress();
});
byId("search").addEventListener("keydown", ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing || !found.length) return;
  goToHit(found.reduce((best, one) => (one.misfit < best.misfit ? one : best)));
});
byId("ratio").addEventListener("input", ({ target }) => slide(Number(target.value)));
byId("ratio").addEventListener("change", keepAddress);
byId("reset").addEventListener("click", () => {
  slide(data.step);
  keepAddress();
});
for (const list of ["authors", "ngrams", "text"]) moveByArrows(byId(list));
new ResizeObserver(([{ target }]) => {
  byId("text").style.setProperty("--bar", `${target.offsetHeight}px`);
}).observe(byId("controls"));
addEventListener("popstate", showAddress);
addEventListener("beforeprint", () => (document.querySelector("details").open = true));
showAddress();
if (location.hash) reveal();
