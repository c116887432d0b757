order: -1
runner_lost: The runner has received a shutdown signal
runner_lost: The (?:self-hosted |hosted )?runner\b.* lost communication with the server
runner_lost: The (?:hosted runner encountered an error while running your job|job was not acquired by Runner)
cut_short rank=job_ended: The (?:action|step)\b.* has timed out|The job\b.* has exceeded the maximum execution time
cut_short rank=cancelled: (?:Error: )?(?:The operation|A task|The job|The run) was cancell?ed|Canceling since\b
cut_short flush rank=exit_code: (?:Error: )?Process completed with exit code (?:124|13[0137]|143)\b
crash flush rank=exit_code: (?:Error: )?Process completed with exit code (13[245689])\b
exit flush: (?:Error: )?(?:Process completed|The process .* failed) with exit code
step flush: Post job cleanup\.$|Cleaning up orphan processes$

== sample, written
##[group]Run make check
make check
shell: /usr/bin/bash -e {0}
##[endgroup]
cart.c:1:26: error: expected ';'
##[error]Process completed with exit code 2.
Post job cleanup.
fatal: not a git repository
== reading
line: cart.c:1:26: error: expected ';'
error: cart.c: error: expected ';'
