# Pylint's lines and Ruff's short ones have this form too.
lint: (\S+\.(?:py[ix]?|ipynb)):(?:cell \d+:)?\d+:\d+: ([A-Z]+\d+:? .*)

== sample, produced
$ flake8 --select=F cart.py
cart.py:1:1: F401 'sys' imported but unused
cart.py:2:1: F401 'os' imported but unused
cart.py:4:14: F821 undefined name 'tax'
== reading
line: cart.py:1:1: F401 'sys' imported but unused
error: cart.py: F401 'os' imported but unused
error: cart.py: F401 'sys' imported but unused
error: cart.py: F821 undefined name 'tax'

== sample, produced
$ pylint -d C cart.py
************* Module cart
cart.py:4:13: E0602: Undefined variable 'tax' (undefined-variable)
cart.py:1:0: W0611: Unused import sys (unused-import)
cart.py:2:0: W0611: Unused import os (unused-import)
-----------------------------------
Your code has been rated at 0.00/10
== reading
line: cart.py:4:13: E0602: Undefined variable 'tax' (undefined-variable)
error: cart.py: E0602: Undefined variable 'tax' (undefined-variable)
error: cart.py: W0611: Unused import os (unused-import)
error: cart.py: W0611: Unused import sys (unused-import)
