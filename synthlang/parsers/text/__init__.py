"""Raw text on its way to a parser and back: lines, sentences and markup."""
