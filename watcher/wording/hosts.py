"""What is said of other machines. A `host_reason` is a clause that says why there is no link, and the fix."""

from watcher.wording.table import Table

SENTENCES: Table = {
    "host.connecting": "{host} is not linked yet",
    "host.never_reached": "{host} cannot be reached: {reason}",
    "host.lost": "{host} is lost, last heard from at {at:moment}: {reason}",
    "host.absent": "Host {absence}.",
    "host.agent_lost": "host {host} is lost; last known state: {state}",
    "host.warning": "On {host}: {text}",
    "host.unwatched": (
        "No watcher runs on {host}, so its agents are not resumed. Run `panesitter service install` there. If one "
        "does run, set its XDG_STATE_HOME in that host's `command` under [[hosts]]."
    ),
    "host.version": "{host} has panesitter {theirs}, and this is {ours}. Upgrade the older, and restart its watcher.",
    "host.unreadable": "{host} sent something that cannot be read here. Run the same release on both machines.",
    "host.left_out": "{host} is left out: {reason}.",
    "host.command_there": "{command} (on {host})",
    "host.cards_there": "These cards' numbers are for `panesitter backlog` on {host}.",
    "host_clock.ahead": (
        "The clock of {host} is {by:duration} ahead of this one. Resumes go by it, so switch on time sync on both."
    ),
    "host_clock.behind": (
        "The clock of {host} is {by:duration} behind this one. Resumes go by it, so switch on time sync on both."
    ),
    "host_reason.no_hub": "no watcher runs here to keep the link",
    "host_reason.no_ssh": "ssh cannot be started ({error}); install OpenSSH",
    "host_reason.no_greeting": (
        "panesitter did not start there within {wait:duration}; `ssh {ssh} true` must return without asking anything"
    ),
    "host_reason.silent": "it was silent for {wait:duration}; it may be asleep or off the network",
    "host_reason.too_much": "it sent more data than the link allows; see `panesitter log` there",
    "host_reason.endless_banner": (
        "its shell keeps printing “{banner}”; in its startup files, print only when it is interactive"
    ),
    "host_reason.no_listing": "it answers, but lists no agents that can be read here; run the same release on both",
    "host_reason.failed": "the link failed with {error}; see `panesitter log`",
    "host_reason.is_hub": "it is this very machine; remove it from [[hosts]]",
    "host_reason.is_twin": "it is the same machine as {other}; remove one of them from [[hosts]]",
    "host_reason.protocol.older": "its panesitter, {theirs}, is too old for {ours}; upgrade it there",
    "host_reason.protocol.newer": "its panesitter, {theirs}, is too new for {ours}; upgrade this one",
    "host_reason.ssh.host_key": "its host key is not known; run `ssh {ssh}` once, and check the fingerprint",
    "host_reason.ssh.host_key_changed": "its host key has changed; run `ssh {ssh}`, and read the warning",
    "host_reason.ssh.denied": (
        "it refused the login; `ssh {ssh}` must work with no password or passphrase, from the watcher's service too"
    ),
    "host_reason.key.denied": (
        "it refused the key {key}, which must have no passphrase and be in authorized_keys there"
    ),
    "host_reason.key.missing": "the key {key} does not exist; correct `identity_file`",
    "host_reason.key.exposed": "ssh does not use a key that others can read; run `chmod 600 {key}`",
    "host_reason.key.not_found": (
        "panesitter was not found there; install it, or correct its path in authorized_keys or `command`"
    ),
    "host_reason.ssh.too_old": "its panesitter is too old to be a host; upgrade it there",
    "host_reason.ssh.not_found": "panesitter was not found there; install it, or give its path as `command`",
    "host_reason.ssh.unreachable": "the login failed with “{said}”; check that `ssh {ssh}` works",
    "host_reason.ssh.ended": "the link ended with “{said}”",
    "host_reason.ssh.closed": "the link was closed",
    "host_alert.lost": "has lost {host}",
    "host_alert.lost.detail": (
        "{reason:sentence}\nLast heard from at {at:clock}. If it is up, its own watcher goes on resuming. Its alerts "
        "follow when the link is back."
    ),
    "host_alert.never_reached": "cannot reach {host}",
    "host_alert.why": "{reason:sentence}\nThis is tried again. `panesitter doctor` checks it now.",
    "host_alert.unwatched": "finds no watcher on {host}",
    "host_alert.unwatched.detail": "The agents there are not resumed. Run `panesitter service install` on it.",
    "host_alert.stalled": "finds the watcher on {host} stuck",
    "host_alert.stalled.detail": (
        "It runs, but has stopped looking at the panes, so the agents there are not resumed. On that machine, see "
        "`panesitter log` and run `panesitter service restart`."
    ),
    "host_outcome.back": "it is back",
    "host_outcome.other_trouble": "that host now has another fault; see `panesitter status`",
    "host_outcome.removed": "it is no longer under [[hosts]]",
    "host_refusal.unreadable": "the answer of {host} cannot be read; run the same release on both machines",
    "host_refusal.unknown": "no host is called {host!r} under [[hosts]]",
    "host_refusal.not_sent": "{host} does not answer, so nothing was sent",
    "host_refusal.cut_off": (
        "the link to {host} dropped before it answered; this may have been done, so check before you repeat it"
    ),
    "host_refusal.no_answer": "no answer came from {host}",
    "host_refusal.other_prompt": "no prompt with the id {prompt} waits on this machine; one on a host is {ids}",
    "host_refusal.slow": "it did not answer in time",
    "host_refusal.late": "the request took too long to arrive, and was not run",
    "host_refusal.busy": "the host has too many requests under way",
    "host_refusal.failed": "the host failed with {error}",
    "host_refusal.too_long": "the answer is too long for the link; ask on the host itself",
    "host_refusal.request_too_long": "that is too long to send to {host}",
    "host_refusal.ambiguous": "{name!r} is on several machines; name one of {names}",
    "host_doctor.answers": "{host} answers through `ssh {ssh}`",
    "host_doctor.no_link": "{host}: {reason}",
    "host_doctor.too_slow": "{host} connects, then stops answering; check its load, and how fast `ssh {ssh} true` is",
    "host_doctor.slow": "{host} is slow, taking {took:.1f} s to answer; check its load and the network",
    "host_doctor.banner": (
        "the shell on {host} prints “{banner}”, which the link ignores; in its startup files, print only when "
        "it is interactive"
    ),
    "host_doctor.only_from_here": (
        "{host} answers here, but the watcher has no link; `panesitter service restart` tries at once, and a "
        "service needs a key that works without this terminal's ssh-agent"
    ),
    "task_failed.hosts": "cannot keep its links to other machines",
}
