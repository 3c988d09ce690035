"""What does this person like?"""
