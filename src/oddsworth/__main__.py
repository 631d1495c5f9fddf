"""`python -m oddsworth`."""

from oddsworth.cli import main

if __name__ == "__main__":
    main()
