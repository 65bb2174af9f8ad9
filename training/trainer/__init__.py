"""The training loop, and what a run is made of: its recipe, hardware and folder."""
