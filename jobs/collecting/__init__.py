"""Reading sources and files into the database."""
