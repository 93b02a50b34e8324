"""Every trick that is played for speed: fast copies, interning, caches and the accelerator."""
