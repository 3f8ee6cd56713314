"""What only an instructor needs: setting the lab, grading a class, and the formats of each LMS."""
