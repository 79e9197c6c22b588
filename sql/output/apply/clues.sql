select distinct round, kind, phrase, rank from clues where phrase is not null;
