"""Conversations with coding agents: where each tool keeps them, and what was said in them."""
