"""Who is in a course: members, sections, telling people apart, and erasing a student."""
