"""What a run was worth: its figures, its skill, its grade, and how it compares with another."""
