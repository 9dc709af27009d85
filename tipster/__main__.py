from tipster.cli import main

main()
