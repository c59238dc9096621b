"""Pull requests and issues on GitHub, GitLab and the like, through the user's own signed-in tools."""
