"""`kb enrich`: what can be worked out from the code, the documents and the knowledge together."""
