"""How well a photo answers a query or bears out a keyword. Arrays in, arrays out."""
