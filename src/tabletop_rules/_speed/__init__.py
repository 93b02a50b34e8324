"""Every trick that is played for speed: fast copies, interning and caches."""
