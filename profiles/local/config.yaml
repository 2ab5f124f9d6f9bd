# One machine, with all its cores. To keep jobs within its memory, add --resources mem_mb=16000.
cores: all
