"""Which films does a query ask for?"""
