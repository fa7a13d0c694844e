"""Reading programs as people have them."""
