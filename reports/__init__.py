"""Every page, picture and explanation."""
