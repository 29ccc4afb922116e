"""What kb asks of a model. Raise an agent's version when its prompt or its output changes."""
