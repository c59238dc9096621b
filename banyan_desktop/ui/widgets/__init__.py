"""The parts that every page is built from. All of them show text as text."""
