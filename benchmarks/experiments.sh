#!/bin/sh
# The scores in docs/results.md.
# Run it in an empty folder; run it again to resume.
#
#     sh CHECKOUT/benchmarks/experiments.sh CORPORA
#
# CORPORA holds senate-press.parquet, reuters-c50.parquet, blogs/reference/, blogs/validation.parquet
# and blogs/unseen/blogs-1.parquet to blogs-5.parquet, as docs/results.md describes them.
set -eu
corpora=${1:?Name the folder of corpora.}

load() {
    export BLACKGRAM_DB="$1.duckdb"
    blackgram ingest "$corpora/$2"
    blackgram ingest "$corpora/reuters-c50.parquet" --corpus reuters
    blackgram ingest "$corpora/blogs/validation.parquet" --corpus validation
    for n in 1 2 3 4 5; do
        blackgram ingest "$corpora/blogs/unseen/blogs-$n.parquet" --corpus "blogs-$n"
    done
    blackgram filter --name default
}

experiment() {
    blackgram experiment --encoder sna-small --threads 1 --unseen reuters 'blogs-*' "$@"
}

load senate senate-press.parquet
experiment --name senate --run default --arms raw filtered random distorted
experiment --name sweep --run default --seeds 1 --ratios 0.1 0.3 0.5 --plot ratio-sweep.svg

load blogs blogs/reference
experiment --name blogs --run default
experiment --name filter-unseen --run default --seeds 1 --arms raw filtered --filter-unseen
experiment --name lower-ratio --run default --seeds 1 --arms raw filtered --ratios 0.1
blackgram filter --name by-author --scope author
experiment --name by-author --run by-author --seeds 1 --arms raw filtered

for seed in 0 1 2; do
    blackgram train --name "bag-$seed" --run default --seed "$seed"
done
blackgram train --name bag-raw --arm raw
blackgram evaluate bag-0 bag-1 bag-2 bag-raw --corpus validation 'blogs-*' reuters
