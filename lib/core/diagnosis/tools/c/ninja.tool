detail wraps rank=build_step: FAILED: (?:\[code=\d+\] )?(\S+)
error: ninja: error: (.* missing and no known rule.*)
generic: ninja: build stopped

== sample, written
FAILED: CMakeFiles/shop.dir/cart.cpp.o
cart.cpp:1:19: error: 'tax' was not declared in this scope
ninja: build stopped: subcommand failed.
== reading
line: cart.cpp:1:19: error: 'tax' was not declared in this scope
error: cart.cpp: error: 'tax' was not declared in this scope
