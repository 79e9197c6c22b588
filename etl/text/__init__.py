"""The text layer. Each job has one home:

    a corpus's tokens and sentences    tokenizer.py, sentences.py, documents.py
    an answer's passages               passages.py
    what a word is                     words.py
    counting words, as for Delta       word_counts.py
    words as numbers                   numbered.py
    counting and finding phrases       ngram_index.py, phrases.py
    case, accents and line ends        normal_forms.py
    invisible characters               normal_forms.py, sql/views/visible.sql
    undoing formatting                 typography.py
    text that an answer's texts share  shared_text.py

These do a like job in their own way, since stored work depends on it:

    n-grams of tokens                  etl/filter, sql/views/ngrams_of.sql     stored runs
    furniture and near-copies          sql/views/furniture.sql, copies_in.sql  stored runs
    words without digits               etl/arms/distortion.py                  saved models
    hashed words and n-grams           training/encoders/features.py           saved models
    cosine-delta's words and scale     training/models/baselines.py            released vectors
"""
