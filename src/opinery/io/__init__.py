"""Files in and out: review tables, labels, domains and the run folder."""
