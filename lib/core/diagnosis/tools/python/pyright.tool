diagnostic: (\S+\.pyi?):\d+:\d+ - (error: .*)
count: (\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?)

== sample, written
/src/cart.py
  /src/cart.py:4:14 - error: "tax" is not defined (reportUndefinedVariable)
1 error, 0 warnings, 0 informations
== reading
line: /src/cart.py:4:14 - error: "tax" is not defined (reportUndefinedVariable)
error: /src/cart.py: error: "tax" is not defined (reportUndefinedVariable)
