const UNSPACED = "\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}";
const TOKEN_APART = new RegExp(`n't|[^\\p{L}\\p{M}\\p{N}\\s]|[${UNSPACED}]`, "gu");
const SPACED_LETTER = `[[\\p{L}\\p{N}]--[${UNSPACED}]]`;
const escaped = (letter) => `\\u{${letter.codePointAt(0).toString(16)}}`;

const folded = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036f\ufe0f\ufffd\p{Cf}]/gu, "")
  .replace(/[’‘ʼ]/g, "'").replace(/[“”]/g, '"').replaceAll("ς", "σ");

// N-grams are spelled as tokens, and people type them as words. So both are cut up alike.
const searchKey = (text) => ` ${folded(text).replace(TOKEN_APART, " $& ")} `.replace(/\s+/g, " ");

// It finds the query in folded text, from the start of a word. None for a blank query.
function phraseOf(query) {
  const words = searchKey(query).trim().split(" ", 200);
  if (!words[0]) return null;
  const start = new RegExp(`^${SPACED_LETTER}`, "v").test(words[0]) ? `(?<!${SPACED_LETTER})` : "";
  return new RegExp(start + words.map((word) => Array.from(word, escaped).join("")).join("\\s*"), "gv");
}

// In code points of the text as it is written.
function spansOf(phrase, text) {
  if (!phrase || folded(text).search(phrase) < 0) return [];
  const pieces = Array.from(text, folded);
  const origins = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
  return Array.from(pieces.join("").matchAll(phrase), (use) => [origins[use.index], origins[use.index + use[0].length - 1] + 1]);
}

// The ids and sentences of their sampled documents. No phrase reaches across a null character.
const foldedText = (author) => (author.text ??=
  folded(author.documents.flatMap(([id, , sentences]) => [id, ...sentences.map(([text]) => text)]).join("\0")));

// For each author who is found: the places of their n-grams, the best first, and whether the name or
// the documents fit better.
function search(authors, query) {
  const key = searchKey(query);
  const letters = Array.from(key.replaceAll(" ", ""), escaped);
  if (!letters.length) return authors.map((author) => ({ author, places: [] }));
  const whole = new RegExp(` ${letters.slice(0, 200).join(" ?")} `, "u"); // "cannot" is "can not"
  const [start, name] = [key.trimEnd(), key.trim()];
  const phrase = phraseOf(query);
  const wholePhrase = new RegExp(`${phrase.source}(?!${SPACED_LETTER})`, "v");
  const among = (holds) => authors.flatMap((author) => {
    author.key ??= searchKey(author.author);
    const keys = (author.keys ??= author.ngrams.map(([ngram]) => searchKey(ngram)));
    const misfit = (place) => Math.abs(keys[place].length - key.length) + (whole.test(keys[place]) ? 0 : 1000);
    const places = Array.from(keys.keys()).filter((place) => holds(keys[place]));
    places.sort((one, other) => misfit(one) - misfit(other));
    const named = author.key.includes(name);
    const inText = foldedText(author).search(phrase) >= 0;
    if (!named && !places.length && !inText) return [];
    // Whole words go before parts of words, and then a name before an n-gram before the text.
    const asName = author.key === key ? -2 : author.key.includes(key) ? -1 : named ? 999 : Infinity;
    const asNgram = places.length ? misfit(places[0]) : Infinity;
    const asText = !inText ? Infinity : wholePhrase.test(author.text) ? 998 : 2000;
    const best = Math.min(asName, asNgram, asText);
    return { author, places, misfit: best, by: best === asNgram ? "ngram" : best === asName ? "name" : "text" };
  });
  const found = among((ngram) => ngram.includes(start) || whole.test(ngram));
  // No n-gram holds a long phrase, but the phrase may hold n-grams.
  return found.length ? found : among((ngram) => /[\p{L}\p{N}]/u.test(ngram) && key.includes(ngram));
}
