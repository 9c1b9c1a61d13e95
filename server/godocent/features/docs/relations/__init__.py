"""What implements, gives and takes a type, over everything that a project can import."""
