"""`pdlib grade`: check the exercises in a folder of students' notebooks."""
