count begins indented: (\d+) failing$
test inside closes: \d+\) (.+):$
context inside heading: \d+\) (.+)
test under=1 closes: (.+):$
context under=1 heading: (.+)
aside inside indented rank=exception: \w*Error\b.*

== sample, produced
$ mocha spec.js
  1) pays
  cart
    empty
      2) adds
  0 passing (5ms)
  2 failing
  1) pays:
     Error: no card
      at Context.<anonymous> (spec.js:1:114)
  2) cart
       empty
         adds:
      AssertionError [ERR_ASSERTION]: 2 == 3
      + expected - actual
      -2
      +3
      at Context.<anonymous> (spec.js:1:76)
== reading
line: 1) pays:
test: cart: empty: adds
test: pays
only tests
