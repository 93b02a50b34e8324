"""The sub-commands. Each module has a function ``command``, and imports what is heavy inside it."""
