order: -1
step flush: ~~~ (?:Running (?:commands|script|.* hook)|Preparing working directory|Uploading artifacts)$
cut_short rank=exit_code: 🚨 Error: The command (?:was interrupted|exited with status (?:-1|124|13[0137]|143)\b)
exit: 🚨 Error: The .*exited with status
cut_short rank=cancelled: # Received cancellation signal
noise: user command error: |\^\^\^ \+\+\+

== sample, written
~~~ Preparing working directory
error: pathspec 'cache' did not match any file(s) known to git
~~~ Running commands
$ gofmt -l .
cart.go
🚨 Error: The command exited with status 1
user command error: exit status 1
== reading
line: cart.go
error: cart.go
