"""What a student sees of a part: its place on the sheet, its solution and its pictures."""
