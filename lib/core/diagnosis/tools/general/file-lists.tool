order: 2
# A script that checks the format, and lists the files to mend.
context heading: .*(?:\b[Ff]iles\b.*(?:[Ff]ormat|lint|licen[cs]e|out of date|sorted)|(?:[Ff]ormat|prettier|[Ll]int|[Ll]icen[cs]e).*\bfiles\b).*:$
error under=1 heading rank=linter: (?:[*-] +)?([\w@./\\-]+\.\w+)$

== sample, written
These files are not formatted:
  src/cart.js
  src/tax.js
== reading
line: src/cart.js
error: src/cart.js
error: src/tax.js
