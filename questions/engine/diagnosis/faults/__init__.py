"""How each named mistake is made: in the gradient, in the rule, or in matrix calculus."""
