"""From a submission to its grade, by the engine or by staff."""
