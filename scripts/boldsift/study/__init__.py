"""What a study is: its config, people, files and methods. All that the Snakefile imports."""
