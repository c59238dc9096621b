"""The loop from finished work to the next prompt: harvest, curation, review, ratings and templates."""
