"""Other tools, as scripts that the speed benchmark times. Each reads a file with a sentence on each line."""
