"""What staff read about a class: the gradebook, statistics and exports. Previews by staff never count."""
