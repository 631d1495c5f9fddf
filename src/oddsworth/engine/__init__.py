"""Rules, to a state graph, to answers. Private: `oddsworth` exports the public names."""
