-- The families of near-copies in a table of (doc, author, terms), where a document may have many
-- rows. A document's sketch is the least hashes of its runs of four terms, as in MinHash, and the
-- share that two sketches have in common estimates the share of text that they have in common.
create or replace macro copies_in(pieces) as table
with recursive sketches as materialized (
    -- A bound that keeps about 40 hashes, since a heap for each document could not spill to disk.
    select
        doc, author, sum(hash(terms)) as whole,
        least(1, 200 / sum(strlen(terms))) * 2 ** 64 as bound
    from query_table(pieces)
    group by doc, author
    having sum(strlen(terms)) >= 80
),
split as (
    select doc, bound, list_transform(string_split(terms, ' '), lambda term: hash(term)) as terms
    from query_table(pieces)
    join sketches using (doc)
),
runs as (
    select
        doc, bound,
        hash(unnest(terms[4:]), unnest(terms[3:-2]), unnest(terms[2:-3]), unnest(terms[:-4])) as shingle
    from split
    where len(terms) >= 4
),
held as materialized (
    select distinct doc, shingle from runs where shingle <= bound
),
usage as (
    select shingle, author, count(*) as n_own from held join sketches using (doc) group by all
),
-- Documents that only share a footer or a stock phrase are not copies.
spread as materialized (
    select
        shingle,
        sum(n_own) > 25 or bool_or(n_own >= 4 and 3 * n_own > n_documents) as is_stock
    from usage
    join (select author, count(*) as n_documents from sketches group by author) using (author)
    group by shingle
    having sum(n_own) > 1
),
shared as materialized (
    select doc, shingle, is_stock from held join spread using (shingle)
),
sizes as materialized (
    select doc, n_held - coalesce(n_stock, 0) as size
    from (select doc, count(*) as n_held from held group by doc)
    left join (select doc, count(*) as n_stock from shared where is_stock group by doc) using (doc)
),
pairs as (
    select one.doc, other.doc as other, count(*) as n_shared
    from shared as one
    join shared as other on one.shingle = other.shingle and other.doc < one.doc
    where not one.is_stock and not other.is_stock
    group by all
    having count(*) >= 8
),
alike as materialized (
    select pairs.doc, other, n_shared / greatest(own.size, its.size) as similarity
    from pairs
    join sizes as own on own.doc = pairs.doc
    join sizes as its on its.doc = other
    where similarity >= 0.6
    union all
    select doc, min(doc) over (partition by whole) as other, 1
    from sketches
    qualify other != doc
),
links as materialized (
    select doc, other, similarity from alike union all select other, doc, similarity from alike
),
reached as (
    select other as doc, other as family from alike where other not in (select doc from alike)
    union
    select links.other, family from reached join links using (doc)
)
select doc, min(family) as family, max(similarity) as similarity
from reached
join links using (doc)
group by doc;
