#!/bin/sh
# sna-small's scores in docs/results.md.
# Run it in an empty folder; run it again to resume.
#
#     sh CHECKOUT/benchmarks/experiments.sh CORPORA
#
# CORPORA holds senate-press.parquet, reuters-c50.parquet, blogs/reference/ and
# blogs/unseen/blogs-1.parquet to blogs-5.parquet, as docs/results.md describes them.
set -eu
corpora=${1:?Name the folder of corpora.}

load() {
    export BLACKGRAM_DB="$1.duckdb"
    blackgram ingest "$corpora/$2"
    blackgram ingest "$corpora/reuters-c50.parquet" --corpus reuters
    for n in 1 2 3 4 5; do
        blackgram ingest "$corpora/blogs/unseen/blogs-$n.parquet" --corpus "blogs-$n"
    done
    blackgram filter --selector tfidf --name default
}

experiment() {
    blackgram experiment --encoder sna-small --keep-typography --threads 1 --unseen reuters 'blogs-*' "$@"
}

load senate senate-press.parquet
experiment --name senate --run default

load blogs blogs/reference
experiment --name blogs --run default
