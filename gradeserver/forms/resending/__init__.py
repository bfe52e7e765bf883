"""A form that is sent again: carry it out once, or hold it until it can be."""
