"""What a course sets: the lab file, the scale, and what each step asks."""
