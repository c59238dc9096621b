"""What a task's commands see of the user's computer: toolchains, dependencies, build output and the network."""
