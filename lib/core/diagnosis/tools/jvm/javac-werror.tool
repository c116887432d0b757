# Only a later line says that warnings are fatal. It names the one before it, so the count stops an excuse for more.
context heading: (\S+\.java):\d+: (warning: .*)
diagnostic under=12 begins: error: warnings found and -Werror specified()$
count inside: (\d+) warnings?$

== sample, produced
Cart.java:1: warning: [rawtypes] found raw type: List
class Cart { java.util.List l; }
                      ^
error: warnings found and -Werror specified
1 error
1 warning
== reading
line: Cart.java: warning: [rawtypes] found raw type: List error: warnings found and -Werror specified
error: Cart.java: warning: [rawtypes] found raw type: List
