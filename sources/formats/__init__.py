"""Reading files and answers that nobody vouches for."""
