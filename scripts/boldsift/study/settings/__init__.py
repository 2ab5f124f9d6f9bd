"""Each step's settings: a function named after it, of the study and the job's wildcards.

They hold all that a step uses and nothing else, since any change to them reruns the job.
"""
