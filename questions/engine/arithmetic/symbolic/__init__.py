"""Results that are kept as formulas: closed forms, polynomials and collected terms."""
