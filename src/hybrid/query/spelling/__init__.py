"""What was meant by words that the catalogue lacks?"""
