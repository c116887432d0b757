echo flush: (?:\++|\$) \S
error: \S+: (?:line )?\d+: (\S+: (?:(?:command )?not found|No such file or directory|Permission denied|unbound variable))$
error: \S+: (error while loading shared libraries: .*)
crash: (?:\S+: line \d+: +\d+ |\w*make(?:\[\d+\])?: \*\*\* \[.*\] )?(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception)(?: \(core dumped\)|: \d+|  |$)
cut_short: (?:\S+: line \d+: +\d+ |\w*make(?:\[\d+\])?: \*\*\* \[.*\] )?Killed(?:: \d+|  |$)

== sample, written
+ ./check.sh
./check.sh: line 9: lint: command not found
== reading
line: ./check.sh: line 9: lint: command not found
error: lint: command not found
