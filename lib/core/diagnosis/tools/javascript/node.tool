# An uncaught exception stands under its file and its line of code, which tell it from others with the same words.
context heading flush: (\S+\.[cm]?[jt]s):\d+$
exception under=2 closes flush: \w*Error\b.*
context under=1 heading: ([^^].{0,200})

== sample, written
/src/cart.js:3
  return cart.tax.rate
                  ^
TypeError: Cannot read properties of undefined (reading 'rate')
    at total (/src/cart.js:3:19)
== reading
line: /src/cart.js: return cart.tax.rate TypeError: Cannot read properties of undefined (reading 'rate')
error: /src/cart.js: return cart.tax.rate: TypeError: Cannot read properties of undefined (reading 'rate')
