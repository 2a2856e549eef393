"""What is known of a domain, as data, and the placing of opinions in its taxonomy."""
