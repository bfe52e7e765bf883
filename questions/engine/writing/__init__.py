"""What a student reads: the facts on a sheet, and the lines of a worked solution."""
