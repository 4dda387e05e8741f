package effect

import "strings"

// verb is what a word says that an operation does.
type verb int

const (
	none verb = iota
	reads
	adds
	changes
	destroys
)

// classify returns the kind of a verb in its plain form, and whether the word is as often a noun.
func classify(word string) (kind verb, alsoNoun bool) {
	switch word {
	case "get", "list", "fetch", "retrieve", "read", "return", "find", "search", "show", "describe", "lookup",
		"look", "query", "count", "view", "download", "browse", "inspect", "watch", "check", "obtain", "display",
		"provide", "calculate", "estimate", "preview", "validate", "head":
		return reads, false
	case "create", "add", "insert", "append", "register":
		return adds, false
	case "delete", "remove", "purge", "prune", "revoke", "destroy", "erase", "wipe", "terminate", "expunge",
		"send", "resend", "pay", "withdraw", "del", "rm", "forget", "clean", "cleanup", "discard", "evict", "shred":
		return destroys, false
	case "merge", "transfer", "refund", "charge", "drop", "truncate", "clear", "flush", "empty", "purchase",
		"buy", "sell", "donate":
		return destroys, true
	case "modify", "edit", "replace", "upsert", "rename", "cancel", "enable", "disable", "activate", "deactivate",
		"reactivate", "reset", "restart", "reboot", "shutdown", "logout", "logoff", "signout", "approve",
		"reject", "deny", "decline", "accept", "confirm", "subscribe", "unsubscribe", "publish", "unpublish",
		"unlock", "unblock", "unfollow", "unarchive", "unassign", "unlink", "unregister", "deregister",
		"uninstall", "unset", "undelete", "undo", "unban", "unmute", "assign", "attach", "detach", "associate",
		"disassociate", "execute", "invoke", "submit", "suspend", "resume", "pause", "abort", "kill", "renew",
		"rotate", "regenerate", "invalidate", "restore", "save", "toggle", "increment", "decrement", "apply",
		"reload", "rebuild", "reindex", "retry", "rerun", "dismiss", "acknowledge", "initiate", "redeem",
		"consume", "expire", "disconnect", "notify", "migrate", "promote", "provision", "overwrite", "write",
		"put", "signup", "duplicate", "enroll", "unenroll", "unpin", "unstar", "unlike", "unwatch", "unshare",
		"unbind", "unpause", "unsuspend", "reopen", "reassign", "reschedule", "resize", "revert", "rollback",
		"requeue", "enqueue", "dequeue", "finalize", "finish", "initialize", "configure", "allocate",
		"deallocate", "kick", "hide", "unhide", "mount", "unmount", "poweroff", "deprovision", "increase",
		"decrease", "reorder", "synchronize", "dissociate", "acquire":
		return changes, false
	case "update", "set", "change", "patch", "post", "start", "stop", "run", "trigger", "launch", "move", "copy",
		"clone", "import", "upload", "sync", "refresh", "lock", "block", "ban", "mute", "follow", "archive",
		"close", "open", "join", "leave", "invite", "mark", "vote", "install", "upgrade", "schedule", "login",
		"signin", "authorize", "authenticate", "verify", "book", "order", "reserve", "grant", "push", "switch",
		"complete", "claim", "release", "store", "make", "place", "issue", "connect", "fork", "pin", "star",
		"like", "share", "commit", "void", "capture", "seal", "unseal", "shuffle", "skip", "scale", "swap",
		"bind", "setup", "checkin", "flag", "trash", "deploy":
		return changes, true
	}
	return none, false
}

// conjugated is classify for the first word of a sentence, as in "Deletes a pet".
func conjugated(word string) (verb, bool) {
	for _, plain := range []string{word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es"), strings.TrimSuffix(word, "ies") + "y"} {
		if kind, alsoNoun := classify(plain); kind != none {
			return kind, alsoNoun
		}
	}
	return none, false
}

// movesMoney reports whether a resource of this name takes or gives money when it is written to.
func movesMoney(word, following string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "charge", "payment", "payout", "refund", "transfer", "withdrawal", "purchase", "topup", "donation",
		"disbursement", "remittance", "chargeback", "reversal":
		switch strings.TrimSuffix(following, "s") {
		case "method", "link", "setting", "config", "configuration", "term", "type", "option", "profile", "policy",
			"policie", "order", "receipt":
			return false
		}
		return true
	}
	return false
}

func isArticle(word string) bool {
	switch word {
	case "a", "an", "the", "all", "this", "your", "my", "one", "new", "up", "out":
		return true
	}
	return false
}

// describesState reports whether a word makes the noun before it a thing to look at: "run status", "transfer details".
func describesState(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "statu", "detail", "history", "info", "information", "list", "log", "result", "report", "summary",
		"stat", "statistic", "count", "request", "type", "of", "by", "for", "id":
		return true
	}
	return false
}
