"""What a service's own code says about the things that it talks to."""
