# Yarn 1 prints the same table.
context heading: │ (?:critical|high|moderate|low|info) +│ (.*?) *│$
lint under=8 closes: │ Package +│ (\S+)
generic: \d+ vulnerabilities found

== sample, written
┌─────────────────────┬──────────────────────────────────┐
│ high                │ Denial of service in cart-parser │
├─────────────────────┼──────────────────────────────────┤
│ Package             │ cart-parser                      │
└─────────────────────┴──────────────────────────────────┘
1 vulnerabilities found
== reading
line: Denial of service in cart-parser │ Package             │ cart-parser                      │
error: Denial of service in cart-parser: cart-parser
