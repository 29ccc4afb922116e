"""Designs for features, their tasks, and their way into a tracker."""
