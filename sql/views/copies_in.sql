-- The families of near-copies in a table of (doc, author, terms), where a document may have many
-- rows. A document's sketch is the least hashes of its runs of four terms, as in MinHash, and the
-- share that two sketches have in common estimates the share of text that they have in common.
create or replace macro copies_in(pieces) as table
with recursive sketches as materialized (
    -- A bound that keeps about 60 hashes, since a heap for each document could not spill to disk. A
    -- form's copies share the luck of one draw: with 40, an unlucky form lost 4 in 10 of them.
    select
        doc, author, sum(hash(terms)) as whole, sum(strlen(terms))::bigint as n_bytes,
        least(1, 320 / n_bytes) * 2 ** 64 as bound
    from (select doc, author, visible(terms) as terms from query_table(pieces))
    group by doc, author
    having n_bytes >= 80
),
split as (
    select doc, bound, list_transform(string_split(visible(terms), ' '), lambda term: hash(term)) as terms
    from query_table(pieces)
    join sketches using (doc)
),
-- A piece of under four terms has only empty slices. A filter would split every piece twice.
runs as (
    select
        doc, bound,
        hash(unnest(terms[4:]), unnest(terms[3:-2]), unnest(terms[2:-3]), unnest(terms[:-4])) as shingle
    from split
),
held as materialized (
    select distinct doc, shingle from runs where shingle <= bound
),
usage as (
    select shingle, author, count(*) as n_own from held join sketches using (doc) group by all
),
spread as materialized (
    select
        shingle, sum(n_own)::bigint as n_holders,
        n_holders > 25 or bool_or(n_own >= 4 and 3 * n_own > n_documents) as is_common
    from usage
    join (select author, count(*) as n_documents from sketches group by author) using (author)
    group by shingle
    having n_holders > 1
),
shared as materialized (
    select doc, shingle, n_holders, is_common from held join spread using (shingle)
),
counts as materialized (
    select doc, count(*) as n_held from held group by doc
),
-- Two thirds of a document's runs are each in at least `reach` documents. A quantile could not spill.
profiles as materialized (
    select
        doc, n_held, 1 + coalesce(sum(n_holders - 1), 0) / n_held as mean_holders,
        coalesce(max(n_holders) filter (nth = n_held - (n_held - 1) // 3), 1) as reach
    from counts
    left join (
        select doc, n_holders, row_number() over (partition by doc order by n_holders desc) as nth from shared
    ) using (doc)
    group by doc, n_held
),
-- A common run is of a form letter if most of its documents are mostly as common as it is, and
-- differ in length by no more than a sentence (150 bytes) or a twentieth. Comments over a footer vary
-- more. The limits were fitted on made-up forms and footers, and checked on Senate press releases.
forms as materialized (
    select shingle, min_by(doc, (abs(mean_holders - n_holders), whole, doc), 3) as models
    from shared
    join profiles using (doc)
    join sketches using (doc)
    where is_common
    group by shingle
    having avg((2 * reach > n_holders)::integer) > 0.5
        and quantile_disc(n_bytes, 2 / 3) - quantile_disc(n_bytes, 0.1) <= greatest(150, avg(n_bytes) / 20)
),
-- Any other is of a footer or a stock phrase, and documents that only share those are not copies.
telling as materialized (
    select doc, shingle, is_common from shared where not is_common or shingle in (select shingle from forms)
),
sizes as materialized (
    select doc, bound, n_held - coalesce(n_stock, 0) as size, coalesce(n_form, 0) as n_form
    from profiles
    join sketches using (doc)
    left join (
        select doc, count(models) as n_form, count(*) - n_form as n_stock
        from shared
        left join forms using (shingle)
        where is_common
        group by doc
    ) using (doc)
),
-- A form's documents meet only its three most typical ones, since all pairs would be too many.
meetings as (
    select one.doc, other.doc as other
    from telling as one
    join telling as other on one.shingle = other.shingle and other.doc < one.doc
    where not one.is_common and not other.is_common
    union all
    select greatest(doc, model), least(doc, model)
    from telling
    join (select shingle, unnest(models) as model from forms) using (shingle)
    where doc != model
),
candidates as (
    select doc, other
    from (select doc, other, count(*) as n_met from meetings group by all having n_met >= 4)
    join sizes using (doc)
    where (n_met + n_form) / size >= 0.6
),
pairs as (
    select met.doc, met.other, count(*) as n_shared, min(own.shingle) as least_shared
    from candidates as met
    join telling as own on own.doc = met.doc
    semi join telling as its on its.doc = met.other and its.shingle = own.shingle
    group by all
    having count(*) >= 8
),
alike as materialized (
    select pairs.doc, other, n_shared / greatest(own.size, its.size) as similarity
    from pairs
    join sizes as own on own.doc = pairs.doc
    join sizes as its on its.doc = other
    -- A footer's high hashes are held only by its shortest documents, and so look like their own.
    where similarity >= 0.6 and least_shared <= least(own.bound, its.bound) / 2
    union all
    select doc, min(doc) over (partition by whole) as other, 1
    from sketches
    qualify other != doc
),
links as materialized (
    select doc, other, similarity from alike union all select other, doc, similarity from alike
),
-- In each round a family joins the least one that it touches, and follows where that has gone. So a
-- round has one row for each document, and even a long chain of revisions takes few rounds.
reached as (
    select doc, least(doc, min(other)) as family from links group by doc
    union all
    select member.doc, least(member.family, onward.family)
    from reached as member
    join (
        select own.family, min(its.family) as touched
        from links
        join reached as own on own.doc = links.doc
        join reached as its on its.doc = links.other
        group by own.family
    ) as moves on moves.family = member.family
    join reached as onward on onward.doc = least(touched, member.family)
    qualify bool_or(onward.family < member.family) over ()
)
select doc, family, similarity
from (select doc, min(family) as family from reached group by doc)
join (select doc, max(similarity) as similarity from links group by doc) using (doc);
