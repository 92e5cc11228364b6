import os
import sys

from rstep.command import main

# Python puts the working folder first, where a file of the user's could stand in for a library.
if not sys.flags.safe_path and sys.path[0] == os.getcwd():
    del sys.path[0]
sys.exit(main())
