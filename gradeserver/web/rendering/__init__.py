"""What the Jinja templates of students' pages can use."""
