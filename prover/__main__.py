import sys

from prover.cli import console

sys.exit(console())
