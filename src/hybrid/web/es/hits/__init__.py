"""What is a hit made of, and in what order do hits come?"""
