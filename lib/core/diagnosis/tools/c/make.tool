error: (?:\w*make(?:\[\d+\])?: \*\*\* )(No rule to make target .*)
generic: \w*make(?:\[\d+\])?: (?:\*\*\* |Target .* not remade)
noise: \w*make(?:\[\d+\])?: (?:Entering|Leaving) directory

== sample, written
make: *** No rule to make target 'tax.h', needed by 'cart.o'.  Stop.
== reading
line: make: *** No rule to make target 'tax.h', needed by 'cart.o'.  Stop.
error: No rule to make target 'tax.h', needed by 'cart.o'. Stop.
