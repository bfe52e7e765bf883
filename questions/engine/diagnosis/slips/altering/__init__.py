"""Make the slips, by altering a part's formulas, derivatives or run in one place."""
