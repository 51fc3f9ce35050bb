"""The output formats, one to a file. They print what a run found, and decide nothing."""
