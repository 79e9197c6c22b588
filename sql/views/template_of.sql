-- A sentence's terms with each number, month and weekday as #, and a run of those as one.
create or replace macro template_of(terms) as
regexp_replace(
    regexp_replace(
        visible(terms),
        '\d+(st|nd|rd|th|am|pm)?|\b((mon|tues|wednes|thurs|fri|satur|sun)day|'
            || concat_ws('|', $months) || ')\b',
        '#', 'g'
    ),
    '#([ ,.:/-]*(#|[ap]\.?m\b\.?))+', '#', 'g'
);
