select corpus, lang, n_authors, n_documents, n_sentences, n_tokens from corpora order by corpus;
