"""The local site: parse a request, call the library, hand the result to a view. Private."""
