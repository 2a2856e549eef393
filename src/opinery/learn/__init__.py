"""Everything that starts from labels: learning a domain, scoring an engine, and checking the labels."""
