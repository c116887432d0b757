diagnostic: (\S+\.pyi?):\d+(?::\d+)*: (error: .*)
count: Found (\d+) errors? in \d+ files? \(

== sample, produced
$ mypy cart.py
cart.py:4: error: Name "tax" is not defined  [name-defined]
Found 1 error in 1 file (checked 1 source file)
== reading
line: cart.py:4: error: Name "tax" is not defined  [name-defined]
error: cart.py: error: Name "tax" is not defined [name-defined]
