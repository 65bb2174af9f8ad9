"""What the user has taught: the store, how it learns, and dictionary files."""
