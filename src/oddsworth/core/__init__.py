"""What the three solvers share. Private: the public names are re-exported by `oddsworth`."""
