"""Every page, picture and explanation. The modules at this level report on the answers."""
