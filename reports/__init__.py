"""Answers as pages and pictures that can be printed."""
