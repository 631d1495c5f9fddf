"""Are You the One?"""
