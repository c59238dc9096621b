"""Turns published or stored weights into a GGUF file."""
