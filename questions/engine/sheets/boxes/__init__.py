"""Help with a sheet's answer boxes: pasting, spoken names and symbol keys."""
