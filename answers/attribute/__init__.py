"""Who among some known authors wrote a text."""
