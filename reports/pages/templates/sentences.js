// A step is a ratio in percent.
const asRatio = (step) => String(Number((step / 100).toFixed(4)));
const quoted = (text) => `“${isolated(text)}”`;
const segmenter = new Intl.Segmenter();
const titled = (word) => word[0].toUpperCase() + word.slice(1);

function because([, , cause, level, override]) {
  if (override === null) return level === null ? `as ${cause}` : `for ${quoted(cause)} (level ${level})`;
  const [ngram, note] = data.overrides[override];
  return `by override ${override}` + (ngram ? ` on ${quoted(ngram)}` : "") + (note ? ` (${isolated(note)})` : "");
}

// `next` is the ruling that a higher ratio would bring, if any.
function reason(ruling, next) {
  const [, verdict, , , override] = ruling;
  if (verdict !== "kept" || override !== null) return `${titled(verdict)} ${because(ruling)}.`;
  return next ? `Kept. At a ratio of ${asRatio(next[0])} it is ${next[1]} ${because(next)}.` : "Kept at any ratio.";
}

// Whether each of the characters is within one of the spans, which count code points.
function covered(characters, spans) {
  const within = characters.map(() => false);
  for (const [start, end] of spans) within.fill(true, start, end);
  return within;
}

// Underlines what is black and marks what is sought, but never a part of an emoji or a letter.
function marked(text, black, sought) {
  const runs = [];
  let at = 0;
  for (const { segment } of segmenter.segment(text)) {
    const [start, end] = [at, (at += Array.from(segment).length)];
    const [isBlack, isSought] = [black, sought].map((flags) => flags.slice(start, end).includes(true));
    const last = runs.at(-1);
    if (last?.isBlack === isBlack && last.isSought === isSought) last.text += segment;
    else runs.push({ text: segment, isBlack, isSought });
  }
  return runs.map((run) => {
    const piece = run.isBlack ? element("u", "", run.text) : run.text;
    return run.isSought ? element("mark", "", piece) : piece;
  });
}

// `sought` is the place of an n-gram among its author's, and `phrase` finds the words of a search.
function article(id, extent, sentences, { step, sought, phrase }) {
  const body = element("p", "text");
  for (const [text, space, uses, stored, sliding] of sentences) {
    const [black, rulings] = step === data.step ? stored : sliding;
    const ruling = rulings.findLast(([from]) => from <= step);
    const why = reason(ruling, sliding[1].find(([from, verdict]) => from > step && verdict !== "kept"));
    const characters = Array.from(text);
    const found = sought < 0 ? spansOf(phrase, text) : uses.filter(([, , place]) => place === sought);
    const pieces = marked(text, covered(characters, black.filter(([, , from]) => from <= step)), covered(characters, found));
    const sentence = element("span", ruling[1], ...pieces);
    sentence.classList.toggle("overruled", ruling[4] !== null);
    sentence.dataset.reason = why;
    sentence.setAttribute("aria-description", why);
    sentence.tabIndex = -1;
    body.append(sentence, space);
  }
  const name = sought < 0 && spansOf(phrase, id).length ? element("mark", "", id) : id;
  return element("article", "", element("h3", "", element("bdi", "", name), element("small", "", extent)), body);
}
