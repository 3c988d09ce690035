"""The ways that requests are worded, as data for each language, and the code that matches them."""
