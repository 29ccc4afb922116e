"""Writes a spec: what bears on the feature, the sections that follow from that, and the rest as questions."""
