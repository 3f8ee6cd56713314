"""What an instructor hands out and uploads: the student kit, the solutions, the autograder."""
