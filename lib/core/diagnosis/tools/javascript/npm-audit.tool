context begins flush: # npm audit report$
context inside heading flush: (@?[a-z][\w./-]*) {2}\S
context under=1 heading: Severity: \w+$
lint under=1 heading: .* - https://github\.com/advisories/(GHSA\S+)

== sample, written
# npm audit report
cart-parser  <2.0.1
Severity: high
Denial of service in cart-parser - https://github.com/advisories/GHSA-2222-3333-4444
fix available via `npm audit fix`
1 high severity vulnerability
== reading
line: cart-parser Denial of service in cart-parser - https://github.com/advisories/GHSA-2222-3333-4444
error: cart-parser: GHSA-2222-3333-4444
