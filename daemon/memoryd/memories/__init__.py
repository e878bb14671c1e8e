"""What happens to memories: writing, reading, moving, and telling subscribers."""
