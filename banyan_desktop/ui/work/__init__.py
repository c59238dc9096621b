"""The Work page: a goal, its live task tree, and the selected task."""
