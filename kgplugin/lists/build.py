"""The command `python -m kgplugin.lists.build [NAME...]`. Nothing imports it, and it alone imports `training`."""

import sys

from kgplugin.training.build import main

main(sys.argv[1:])
