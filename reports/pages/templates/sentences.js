// A step is a ratio in percent.
const asRatio = (step) => String(Number((step / 100).toFixed(4)));
const quoted = (text) => `“${isolated(text)}”`;
const segmenter = new Intl.Segmenter();

function verdict(reasons, override, step) {
  const reason = reasons.findLast(([from]) => from <= step);
  if (reason?.[2] === null) return { removed: true, whole: true, why: `Removed as ${reason[1]}.` };
  if (reason) return { removed: true, why: `Removed for ${quoted(reason[1])} (level ${reason[2]}).` };
  if (override) {
    const [action, ngram, note] = data.overrides[override];
    const removed = action === "remove";
    const details = (ngram ? ` on ${quoted(ngram)}` : "") + (note ? ` (${isolated(note)})` : "");
    const why = `${removed ? "Removed" : "Kept"} by override ${override}${details}.`;
    return { removed, whole: !ngram, why, overruled: true };
  }
  if (!reasons.length) return { removed: false, why: "Kept at any ratio." };
  const [from, ngram] = reasons[0];
  return { removed: false, why: `Kept. At a ratio of ${asRatio(from)} it goes, for ${quoted(ngram)}.` };
}

// Whether each of the characters is within one of the spans, which count code points.
function covered(characters, spans) {
  const within = characters.map(() => false);
  for (const [start, end] of spans) within.fill(true, start, end);
  return within;
}

// As the filter does: a sentence is masked, not removed, if over half of its characters are left,
// or over two words for each stand-in.
function isMasked(characters, black) {
  const written = black.filter((_, at) => /\S/u.test(characters[at]));
  const left = characters.map((one, at) => (black[at] ? " " : one)).join("");
  const words = left.match(/\p{Script=Han}|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const standIns = written.filter((one, at) => one && !written[at - 1]);
  return data.masks && (2 * written.filter(Boolean).length < written.length || words.length > 2 * standIns.length);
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

// `sought` is the place of an n-gram among its author's.
function article(id, extent, sentences, step, sought) {
  const body = element("p", "text");
  for (const [text, space, marks, uses, reasons, override] of sentences) {
    const { removed, whole, overruled, ...ruling } = verdict(reasons, override, step);
    const characters = Array.from(text);
    const black = covered(characters, marks.filter(([, , from]) => from <= step));
    const pieces = marked(text, black, covered(characters, uses.filter(([, , place]) => place === sought)));
    const masked = removed && !whole && isMasked(characters, black);
    const why = masked ? ruling.why.replace("Removed", "Masked") : ruling.why;
    const sentence = element("span", masked ? "masked" : removed ? "removed" : "kept", ...pieces);
    sentence.classList.toggle("overruled", Boolean(overruled));
    sentence.dataset.reason = why;
    sentence.setAttribute("aria-description", why);
    sentence.tabIndex = -1;
    body.append(sentence, space);
  }
  return element("article", "", element("h3", "", element("bdi", "", id), element("small", "", extent)), body);
}
