"""Find what is wrong with a question file, and word it for a teacher."""
