"""House rules for L.L.A.M.A. Each module is one variant, and needs none of the others."""
