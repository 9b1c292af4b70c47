"""The archive in SQLite. All SQL is here."""
