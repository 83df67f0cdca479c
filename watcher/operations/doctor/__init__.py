"""`doctor`: checks of the whole set-up. Each returns findings, and prints nothing."""
