-- Of the sentences that fill one line, that with the worst give-away.
select text, kept_text
from masked_sentences_of($run)
where length(text) between 60 and 90 and not contains(text, chr(10))
order by level, len(spans) desc, text
limit 1;
