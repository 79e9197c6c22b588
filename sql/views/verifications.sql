create or replace view verifications as from _store.verifications;
