"""What is counted over the films that a query asks for?"""
