"""Copy the lessons for a student, and carry their work into a new edition."""
