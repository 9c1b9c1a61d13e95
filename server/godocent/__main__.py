from godocent.cli import main

main()
