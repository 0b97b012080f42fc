from perildice.cli import main

main()
