import sys

from rstep.command import main

sys.exit(main())
