#!/bin/sh
# The encoders' scores across topics in docs/results.md. Run it in an empty folder.
#
#     sh CHECKOUT/benchmarks/style.sh CORPORA
#
# CORPORA holds blogs/reference/, blogs/unseen/blogs-1.parquet to blogs-5.parquet,
# news/reference.parquet, news/unseen.parquet and pan24-hard/unseen.parquet.
set -eu
corpora=${1:?Name the folder of corpora.}

started=$(date +%s)
blackgram run "$corpora/blogs/reference" "$corpora/news/reference.parquet" --preset clean
blackgram train --encoder style-plus --name style-plus-0
echo "Cleaning and training took $(($(date +%s) - started)) s."
blackgram run "$corpora/news/validation.parquet" --db small.duckdb
for seed in 0 1 2; do
    blackgram train --encoder style-plus --name "style-plus-$seed" --seed "$seed"
    blackgram train --name "style-$seed" --seed "$seed"
    blackgram train --name small --seed "$seed" --db small.duckdb --out "small-$seed" --replace
done
blackgram run "$corpora/blogs/reference" --selector tfidf --db blogs.duckdb
blackgram train --encoder bag --name bag --db blogs.duckdb --out bag

blackgram ingest "$corpora/news/unseen.parquet" --corpus news
for n in 1 2 3 4 5; do
    blackgram ingest "$corpora/blogs/unseen/blogs-$n.parquet" --corpus "blogs-$n"
done
set -- style-0 style-1 style-2 style-plus-0 style-plus-1 style-plus-2 bag masked-ngrams char-ngrams \
    cosine-delta FacebookAI/roberta-base sentence-transformers/all-MiniLM-L6-v2
blackgram evaluate "$@" small-0 small-1 small-2 --corpus news --topic-column topic --source-column source
blackgram evaluate "$@" --corpus 'blogs-*'
python "$(dirname "$0")/pairs.py" "$corpora/pan24-hard/unseen.parquet" "$@"
