"""Which films match?"""
