-- Terms without soft hyphens and the like, or the tokens that are only those.
create or replace macro visible(terms) as
case
    when strlen(terms) = length(terms) or not regexp_matches(terms, '\p{Cf}') then terms
    else trim(regexp_replace(regexp_replace(terms, '\p{Cf}', '', 'g'), '  +', ' ', 'g'))
end;
