"""From a source to cards that can be trusted. Nothing here calls a language model."""
