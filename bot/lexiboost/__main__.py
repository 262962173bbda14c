from lexiboost.cli import main

main()
