"""What students did and what it earned: attempts, submissions, grades, regrades and practice of slips."""
