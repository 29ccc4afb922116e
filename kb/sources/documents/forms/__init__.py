"""The form that a family of documents shares: learning it, keeping it as a page, and writing in it."""
