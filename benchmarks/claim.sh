#!/bin/sh
# Does filtering give a better encoder? The positive control and the two tests in docs/results.md.
# Run it in an empty folder; run it again to resume.
#
#     sh CHECKOUT/benchmarks/claim.sh CORPORA
#
# CORPORA holds senate-press.parquet, reuters-c50.parquet, news/reference.parquet,
# news/unseen.parquet, blogs/reference/part-0.parquet and blogs/unseen/blogs-1.parquet.
set -eu
corpora=${1:?Name the folder of corpora.}

load() {
    export BLACKGRAM_DB="$1.duckdb"
    shift
    blackgram ingest "$@"
    blackgram ingest "$corpora/blogs/unseen/blogs-1.parquet" --corpus blogs
    blackgram ingest "$corpora/news/unseen.parquet" --corpus news
    blackgram ingest "$corpora/reuters-c50.parquet" --corpus reuters
    blackgram filter --selector tfidf --name paper
}

experiment() {
    blackgram experiment --encoder sna-whole --threads 1 --run paper --name claim "$@"
}

five_arms() {
    experiment --arms raw filtered random clean distorted --unseen news reuters blogs \
        --topic-column topic --source-column source "$@"
}

python "$(dirname "$0")/bylines.py" "$corpora/blogs/reference/part-0.parquet" planted.parquet
load planted planted.parquet
experiment --arms raw filtered random --unseen blogs
load unplanted "$corpora/blogs/reference/part-0.parquet"
experiment --arms raw filtered --unseen blogs

load senate "$corpora/senate-press.parquet"
five_arms --html senate.html

load news "$corpora/news/reference.parquet" --fallback-column source --fallback-below 20
five_arms --html news.html --steps 800  # its articles are twice as long
