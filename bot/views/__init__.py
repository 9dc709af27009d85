"""Records as lines of text. Nothing here is escaped: that is the sender's job."""
