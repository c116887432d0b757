diagnostic repeats heading: (\S+\.java):\d+: (error: .*)
aside under=3: (symbol: .*)

== sample, produced
$ javac Cart.java
Cart.java:1: error: cannot find symbol
class Cart { int total() { return tax; } }
                                  ^
  symbol:   variable tax
  location: class Cart
1 error
== reading
line: Cart.java:1: error: cannot find symbol
error: Cart.java: error: cannot find symbol
