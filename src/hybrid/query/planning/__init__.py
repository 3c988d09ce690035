"""What is the store asked, and how are its films to be ordered?"""
