"""How far a member has got, in one attempt and in each course."""
