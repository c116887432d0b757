context heading rank=hint: ([A-Z]{1,5}\d{3,4} [A-Za-z`\[].*|(?:unformatted|invalid-syntax): .*)
lint under=1: --> (\S+?):(?:cell \d+:)?\d+:\d+

== sample, produced
$ ruff check --select F821 cart.py
F821 Undefined name `tax`
 --> cart.py:4:14
  |
2 | import os
3 | def total( x:int )->str:
4 |     return x+tax
  |              ^^^
Found 1 error.
== reading
line: F821 Undefined name `tax` --> cart.py:4:14
error: F821 Undefined name `tax`: cart.py

== sample, produced
$ ruff format --check cart.py
unformatted: File would be reformatted
 --> cart.py:3:1
  |
2 | import os
  - def total( x:int )->str:
  -     return x+tax
3 +
4 +
5 + def total(x: int) -> str:
6 +     return x + tax
  |
1 file would be reformatted
== reading
line: unformatted: File would be reformatted --> cart.py:3:1
error: unformatted: File would be reformatted: cart.py
