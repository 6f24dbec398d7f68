from greenlens.cli import main

main(prog_name="greenlens")
