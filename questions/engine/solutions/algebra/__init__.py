"""Factorise, solve and rewrite formulas as a teacher would."""
