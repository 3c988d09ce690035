"""How the cells of each field are read."""
