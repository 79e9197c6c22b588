create or replace temp table exported as from distorted;
