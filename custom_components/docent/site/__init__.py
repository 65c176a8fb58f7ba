"""Reading the site folder. Each member owns the schema of its own files."""
