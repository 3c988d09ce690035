"""How is it learned? A query never imports this package."""
