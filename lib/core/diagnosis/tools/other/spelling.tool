# codespell; typos has rustc's form
lint: (\S+):\d+: (\S+ ==> .*)

== sample, written
./docs/cart.md:3: adress ==> address
== reading
line: ./docs/cart.md:3: adress ==> address
error: ./docs/cart.md: adress ==> address
