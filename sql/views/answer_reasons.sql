create or replace view answer_reasons as from _store.answer_reasons;
