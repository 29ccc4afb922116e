"""What every other package needs: running git, configuration, errors and text."""
