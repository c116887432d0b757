error: (?:\w*make(?:\[\d+\])?: \*\*\* )(No rule to make target .*)
# With -k or -j, a second target may fail without a word.
generic tells: \w*make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?(.*)\] Error \d+$
generic: \w*make(?:\[\d+\])?: (?:\*\*\* |Target .* not remade)
noise: \w*make(?:\[\d+\])?: (?:Entering|Leaving) directory

== sample, written
make: *** No rule to make target 'tax.h', needed by 'cart.o'.  Stop.
== reading
line: make: *** No rule to make target 'tax.h', needed by 'cart.o'.  Stop.
error: No rule to make target 'tax.h', needed by 'cart.o'. Stop.
