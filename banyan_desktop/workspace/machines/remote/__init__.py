"""What runs on another machine."""
