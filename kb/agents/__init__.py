"""The one runtime through which every chat model is called, and the agents that it runs."""
