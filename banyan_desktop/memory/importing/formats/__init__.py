"""The readers, one for each family of file formats."""
