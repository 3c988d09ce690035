"""What was learned? Arrays and their file format."""
