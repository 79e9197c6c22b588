"""Looking at texts with no model: their groups, their favourite words, a phrase in context."""
