"""What runs once, at load: stacking the variants, and checking what they declare."""
