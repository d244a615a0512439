from pictopic.cli import main

main()
