"""From typed matrix notation to a tree in which every part has its size."""
