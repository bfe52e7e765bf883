"""What is drawn for each variant: numbers, arrays and arrangements."""
