// N-grams are spelled as tokens, and people type them as words. So both are cut up alike.
function searchKey(text) {
  const plain = text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f\ufe0f\ufffd\p{Cf}]/gu, "")
    .replace(/[’‘ʼ]/g, "'").replace(/[“”]/g, '"').replaceAll("ς", "σ");
  const apart = plain.replace(/n't|[^\p{L}\p{M}\p{N}\s]|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]/gu, " $& ");
  return ` ${apart} `.replace(/\s+/g, " ");
}

// For each author who is found: whether by name, and the places of their n-grams, the best first.
function search(authors, query) {
  const key = searchKey(query);
  const letters = Array.from(key.replaceAll(" ", ""), (letter) => `\\u{${letter.codePointAt(0).toString(16)}}`);
  if (!letters.length) return authors.map((author) => ({ author, places: [] }));
  const whole = new RegExp(` ${letters.slice(0, 200).join(" ?")} `, "u"); // "cannot" is "can not"
  const [start, name] = [key.trimEnd(), key.trim()];
  const among = (holds) => authors.flatMap((author) => {
    author.key ??= searchKey(author.author);
    const keys = (author.keys ??= author.ngrams.map(([ngram]) => searchKey(ngram)));
    const misfit = (place) => Math.abs(keys[place].length - key.length) + (whole.test(keys[place]) ? 0 : 1000);
    const places = Array.from(keys.keys()).filter((place) => holds(keys[place]));
    places.sort((one, other) => misfit(one) - misfit(other));
    const named = author.key.includes(name);
    if (!named && !places.length) return [];
    // Whole words go before parts of words, and then a name before an n-gram.
    const asName = author.key === key ? -2 : author.key.includes(key) ? -1 : named ? 999 : Infinity;
    const asNgram = places.length ? misfit(places[0]) : Infinity;
    return { author, places, named: asName < asNgram, misfit: Math.min(asName, asNgram) };
  });
  const found = among((ngram) => ngram.includes(start) || whole.test(ngram));
  // No n-gram holds a long phrase, but the phrase may hold n-grams.
  return found.length ? found : among((ngram) => /[\p{L}\p{N}]/u.test(ngram) && key.includes(ngram));
}
