"""Write a question's letters, formulas, rules and matrices in LaTeX."""
