"""The command `python -m kgplugin.lists.build [NAME...]`. Nothing imports it, and it alone imports `training`."""

from kgplugin.training.command import main

main(prog_name="python -m kgplugin.lists.build")
