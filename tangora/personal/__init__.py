"""Making the recognizer one person's own: their voice, their words and their writing."""
