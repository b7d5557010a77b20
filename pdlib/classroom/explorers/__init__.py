"""The lessons' explorers: of straight lines, of curves, and of two classes."""
