"""The NBA's history in files: box scores, and archives of lines."""
