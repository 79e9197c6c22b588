-- A sentence's terms with each number, month and weekday as #, and a run of those as one. It knows
-- the months in English, German, French and Spanish.
create or replace macro template_of(terms) as
regexp_replace(
    regexp_replace(
        terms,
        '\d+(st|nd|rd|th|am|pm)?|\b((mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|may'
            || '|june|july|august|september|october|november|december'
            || '|januar|februar|märz|mai|juni|juli|oktober|dezember|janvier|février|mars|avril|juin'
            || '|juillet|août|septembre|octobre|novembre|décembre|enero|febrero|marzo|abril|mayo|junio'
            || '|julio|agosto|septiembre|octubre|noviembre|diciembre'
            || '|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b',
        '#', 'g'
    ),
    '#([ ,.:/-]*(#|[ap]\.?m\b\.?))+', '#', 'g'
);
