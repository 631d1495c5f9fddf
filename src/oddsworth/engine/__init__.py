"""Rules -> state graph -> answers. Private: the public names are re-exported by `oddsworth`."""
