select kind, phrase, rank from chosen;
