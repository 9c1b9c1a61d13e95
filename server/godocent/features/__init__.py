"""What godocent does for people, one folder for each subject."""
