"""Label formats. Each reader gives `Analysis` records whose opinions are the labels."""
