"""The NBA: our ratings, and the learners of Bertasius, Wardy and Shu."""
