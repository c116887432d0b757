exception flush: (\S+?):\d+:in [`'](.*?)': (.* \([A-Z][\w:]*\))$
generic: rake aborted!

== sample, produced
$ ruby cart.rb
cart.rb:2:in `<main>': uninitialized constant Cart (NameError)
Cart.new
^^^^
== reading
line: cart.rb:2:in `<main>': uninitialized constant Cart (NameError)
error: cart.rb: <main>: uninitialized constant Cart (NameError)
