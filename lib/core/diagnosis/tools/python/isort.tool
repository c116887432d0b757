lint: ERROR: (.* Imports are incorrectly sorted)

== sample, produced
$ isort -c cart.py
ERROR: /src/cart.py Imports are incorrectly sorted and/or formatted.
== reading
line: ERROR: /src/cart.py Imports are incorrectly sorted and/or formatted.
error: /src/cart.py Imports are incorrectly sorted
